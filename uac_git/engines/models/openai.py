"""The Chat Completions API, as Ollama, llama.cpp and vLLM serve it."""

import json
import os

import openai

from uac_git.engines.models.chat import (
    RETRIES,
    Meter,
    Refusal,
    Request,
    Service,
    TooLong,
    refused,
    unreachable,
)
from uac_git.model.errors import EngineError
from uac_git.model.results import Tokens

# A small model can repeat itself without end.
MAX_TOKENS = 4096


class OpenAIChat:
    def __init__(self, service: Service, meter: Meter) -> None:
        self.service = service
        self.meter = meter
        self.key = os.environ.get("OPENAI_API_KEY")
        self.client = openai.OpenAI(
            base_url=service.endpoint,
            # Local servers need none, but the SDK insists.
            api_key=self.key or "none",
            timeout=service.timeout,
            max_retries=RETRIES,
        )

    def complete(self, request: Request) -> str:
        completion = self._create(request)
        if usage := completion.usage:
            details = usage.prompt_tokens_details
            cached = details and details.cached_tokens or 0
            self.meter.add(Tokens(usage.prompt_tokens, usage.completion_tokens, cached))
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise TooLong("the model's reply was cut off")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise Refusal()
        return choice.message.content or ""

    def _create(self, request: Request) -> openai.types.chat.ChatCompletion:
        # Local servers enforce the schema without showing it to the model.
        schema = json.dumps(request.schema, separators=(",", ":"))
        messages: list[openai.types.chat.ChatCompletionMessageParam] = [
            {
                "role": "system",
                "content": f"{request.system}\nAnswer in this JSON Schema:\n{schema}",
            }
        ]
        for role, text in request.turns:
            if role == "user":
                messages.append({"role": "user", "content": text})
            else:
                messages.append({"role": "assistant", "content": text})
        try:
            completion = self.client.chat.completions.create(
                model=self.service.model,
                max_tokens=MAX_TOKENS,
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {
                        "name": "reply",
                        "strict": True,
                        "schema": dict(request.schema),
                    },
                },
            )
        except openai.APIStatusError as error:
            raise refused(
                self.service, error.status_code, error.message, self.key
            ) from None
        except openai.APIConnectionError as error:
            raise unreachable(
                self.service, isinstance(error, openai.APITimeoutError)
            ) from None
        except (ValueError, openai.OpenAIError):
            completion = None
        if completion is None or not getattr(completion, "choices", None):
            raise EngineError(
                f"{self.service} is not a Chat Completions API; --endpoint usually ends"
                " in /v1"
            )
        return completion
