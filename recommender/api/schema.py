"""Tells drf-spectacular what each Operation declares. Loaded only when the schema is asked for."""

import copy
import inspect
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from catalog.formats.values import MAX_ID
from recommender.api import fields, shapes
from recommender.api.endpoint import BODY_METHODS, REFUSALS, Operation
from recommender.api.parameters import may_be_empty
from recommender.api.wire import MAX_ROWS

ERRORS = {
    400: "A parameter or the body is wrong.",
    401: "The key is missing, unknown or revoked.",
    403: "This caller may not do this.",
    404: "Something that the call names does not exist.",
    409: "Not possible just now.",
    413: "The body is too large.",
    429: "Over the rate limit. `Retry-After` has the seconds to wait.",
    503: "The database or the encoder is not answering.",
}
# The web server answers these itself, with no body.
TOO_LONG = {414: "The URL is over 64 KB.", 431: "The URL and headers are too long."}
# Between any spaces at its ends, an id has something, and no control character.
SPACE, CONTROL = r"\s\x1c-\x1f\x85", r"\x00-\x1f\x7f"
ID_PATTERN = f"^[{SPACE}]*[^{SPACE}{CONTROL}][^{CONTROL}]*[{SPACE}]*$"
TEXT_PATTERN = rf"^[^\x00]*[^{SPACE}\x00][^\x00]*$"


class OperationSchema(AutoSchema):
    @property
    def handler(self) -> Any:
        return getattr(self.view, self.method.lower())

    @property
    def operation(self) -> Operation:
        return self.handler.operation

    @property
    def takes_json_object(self) -> bool:
        return self.method in BODY_METHODS and not (self.operation.rows or self.operation.file)

    def is_excluded(self) -> bool:
        return not hasattr(self.handler, "operation")

    def get_operation_id(self) -> str:
        return self.operation.name

    def get_summary(self) -> str:
        return self.operation.summary

    def get_tags(self) -> list[str]:
        return [self.view.tag]  # type: ignore[attr-defined]

    def get_description(self) -> str:  # type: ignore[override]
        parts = [inspect.getdoc(self.handler), REFUSALS.get(self.operation.callers)]
        return "\n\n".join(filter(None, parts))

    def get_auth(self) -> list[Any]:
        """A login is left out: only this site's own pages can use one."""
        return [{"key": []}]

    def get_override_parameters(self) -> list[Any]:
        in_path = [OpenApiParameter("id", str, OpenApiParameter.PATH)] * ("{id}" in self.path)
        in_query = self.operation.takes and not self.takes_json_object
        return [*in_path, self._parameters()] if in_query else in_path

    def get_request_serializer(self) -> Any:
        operation = self.operation
        if operation.file:
            return {"application/octet-stream": OpenApiTypes.BINARY}
        if operation.rows:
            row = self.resolve_serializer(operation.rows(), "request").ref
            rows = {"type": "array", "items": row, "maxItems": MAX_ROWS}
            return {"application/json": {"oneOf": [rows, row]}}
        if not operation.takes:
            return None
        body = self._map_serializer(self._parameters()(), "request")
        if operation.exactly_one:
            body["oneOf"] = [{"required": [name]} for name in operation.exactly_one]
        return {"application/json": body | {"additionalProperties": False}}

    def _get_request_body(self, direction: Any = "request") -> Any:
        body = super()._get_request_body(direction)
        return body and body | {"required": True}

    def get_response_serializers(self) -> Any:
        gives, status = self.operation.gives, self.operation.status
        done = {status: OpenApiResponse(gives, "Done.")} if gives else {204: None}
        errors = {code: OpenApiResponse(shapes.Error, why) for code, why in ERRORS.items()}
        return done | errors | {code: OpenApiResponse(None, why) for code, why in TOO_LONG.items()}

    def _get_parameters(self) -> list[Any]:
        parameters = super()._get_parameters()
        for parameter in parameters:
            if may_be_empty(self.method, parameter["name"]):
                parameter["allowEmptyValue"] = True
            # A URL runs out of room first, so the most is no promise here.
            if most := parameter["schema"].pop("maxItems", None):
                limit = f"Up to {most:,}, in a URL of up to 64 KB."
                parameter["description"] = f"{parameter.get('description', '')} {limit}".lstrip()
        return parameters

    def _map_serializer_field(self, field: Any, direction: Any, *more: Any, **options: Any) -> Any:
        mapped = super()._map_serializer_field(field, direction, *more, **options)
        is_text = isinstance(field, serializers.CharField) and not field.allow_blank
        if is_text and direction == "request" and not isinstance(field, serializers.RegexField):
            pattern = TEXT_PATTERN if field.trim_whitespace else r"^[^\x00]+$"
            return {"minLength": 1, "pattern": pattern} | mapped
        return mapped

    def _parameters(self) -> type[serializers.Serializer]:
        takes = {name: copy.deepcopy(field) for name, field in self.operation.takes.items()}
        if self.operation.takes.get("user") is fields.USER:
            takes["user"] = fields.Id(help_text=fields.USER.help_text)
        return type(self.operation.name, (serializers.Serializer,), takes)


class IdSchema(OpenApiSerializerFieldExtension):
    target_class = "recommender.api.fields.Id"

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        text = {"type": "string", "minLength": 1, "maxLength": MAX_ID, "pattern": ID_PATTERN}
        in_body = auto_schema.method in BODY_METHODS
        return text | {"type": ["string", "integer"]} if in_body else text
