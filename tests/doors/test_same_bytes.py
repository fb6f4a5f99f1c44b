import json

import pytest

TASK = "Make the charge safe to retry: 支付回调 <b>&</b>"
HITS = [{"text": "Retries back off for 2 s.", "source": "wiki/retry", "score": 0.8, "date": "2024-05-01"}]


@pytest.fixture
def session(project):
    session = project.session()
    session.pin("src/mail.py")
    session.supersede("docs/risk-v1.md", by="docs/risk-v2.md")
    session.note("A retry must never charge twice.", always=True)
    session.add_turn("user", "We use polars, not pandas.")
    session.add_turn("assistant", "Noted.")
    return session


async def test_the_command_line_python_http_and_mcp_agree(session, shop, run, serving, agent):
    with serving(shop.root) as http:
        async with agent() as client:
            for format in ("markdown", "xml", "openai", "anthropic"):
                request = {"task": TASK, "budget": 400, "format": format}
                prompt = session.assemble(**request).prompt
                assert "send_receipt" in prompt and "polars" in prompt
                assert run("pack", TASK, "--budget", 400, "--format", format).stdout == prompt
                assert http.post("/v1/assemble", json=request).json()["prompt"] == prompt
                assert (await client.call_tool("assemble", request)).content[0].text == prompt
        expected = session.assemble(TASK, candidates=HITS).to_dict()
        assert "back off" in expected["prompt"]
        printed = run(
            "pack", TASK, "--candidates", "-", "--dry-run", "--json", stdin=json.dumps(HITS[0])
        ).stdout
        assert json.loads(printed) == expected
        served = http.post("/v1/assemble", json={"task": TASK, "candidates": HITS, "dry_run": True}).json()
        assert (
            served.pop("messages")
            == json.loads(session.assemble(TASK, candidates=HITS, format="openai").prompt)["messages"]
        )
        assert served == expected
