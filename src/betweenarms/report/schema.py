"""The plan's JSON Schema, with each key's docstring as its description."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from betweenarms.report.plan import Plan
from betweenarms.signatures import descriptions, written_docstring


def plan_schema() -> dict[str, Any]:
    """Return the schema that editors use to complete and check a plan."""
    return Plan.model_json_schema(schema_generator=_Described)


class _Described(GenerateJsonSchema):
    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        described["description"] = written_docstring(schema["cls"]).partition("\n\n")[0].replace("\n", " ")
        texts = descriptions(schema["cls"])
        for key, value in described.get("properties", {}).items():
            value["description"] = texts.get(key, "")
        return described

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        """A list may be written as its one item."""
        inner = super().function_before_schema(schema)
        return {"anyOf": [inner, inner["items"]]} if "items" in inner else inner
