from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from recommender.store.state import load_state


class HealthView(APIView):
    """Pages need only the database, so Redis and the workers are not asked."""

    authentication_classes = []
    permission_classes = []

    def get(self, request: Request) -> Response:
        load_state(None)
        return Response({"status": "ok"})
