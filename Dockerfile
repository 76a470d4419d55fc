FROM python:3.12-slim

RUN useradd --create-home semfeed
WORKDIR /source
COPY requirements.txt .
# PyPI's torch would bring several GB of GPU libraries.
RUN pip install --no-cache-dir --no-deps --index-url https://download.pytorch.org/whl/cpu \
        "$(grep '^torch==' requirements.txt)" \
    && pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER semfeed
WORKDIR /home/semfeed
# Made here so that the volumes mounted on them belong to this user.
RUN mkdir .cache site
ENV SEMFEED_HOME=/home/semfeed/site
# Files that commands write then land on a volume, and outlive the container.
WORKDIR /home/semfeed/site
ENTRYPOINT ["semfeed"]
