"""Puts each turn to the model as a conversation of its own."""

from asyncio import sleep
from typing import Any

import httpx
import verifiers.v1 as vf
from verifiers.v1.runtimes import ProgramResult

from hanabi_arena.chat._completion import RETRIES, Reply, outcome, pause_seconds, unreached


class HanabiHarnessConfig(vf.HarnessConfig):
    max_retries: int = RETRIES
    """How often a request that fails is repeated, after growing pauses."""


class HanabiHarness(vf.Harness[HanabiHarnessConfig]):
    """A view holds the whole game, so the usual harnesses would send it again for each past turn."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(self, *_: Any, **__: Any) -> ProgramResult:
        raise ValueError("the environment speaks first, so a task has no prompt")

    async def resume(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
        messages: vf.Messages,
        tool_interception_url: str | None = None,
    ) -> ProgramResult:
        said = [{"role": message.role, "content": message.content} for message in messages]
        rules = {"role": "system", "content": data.system_prompt}
        request = {"model": ctx.model, "messages": [rules, *said]}
        headers = {"authorization": f"Bearer {secret}"}
        # The endpoint is verifiers' own relay on this machine, which records the call and times it.
        async with httpx.AsyncClient(headers=headers, timeout=None, trust_env=False) as client:
            for attempt in range(self.config.max_retries + 1):
                try:
                    result = outcome(
                        await client.post(f"{endpoint}/chat/completions", json=request)
                    )
                except httpx.RequestError as error:
                    result = unreached(error)
                if isinstance(result, Reply) or not result.may_pass:
                    break
                if attempt < self.config.max_retries:
                    await sleep(pause_seconds(attempt, result.asked_seconds))
        cause = result.error if isinstance(result, Reply) else result.cause
        return ProgramResult(exit_code=int(bool(cause)), stdout="", stderr=cause or "")
