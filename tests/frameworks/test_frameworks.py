"""The same conversations with each framework, as it comes. `tests/frameworks/run` runs these."""

import harness
from harness import node, python

WRITE = 'CALL write_file {"path": "a.txt", "content": "hi"};'
WEATHER = 'CALL get_weather {"city": "Oslo"};'
DEPLOY = 'CALL deploy {"env": "prod"};'
LOOK_UP = 'CALL look_up_code {"topic": "sky"};'


class Conversations:
    deployed = ("deploy prod",)
    result = "deployed prod"
    written_in_batch = "a.txt"
    # The rules for which a check of `countersign check` fails.
    faults: tuple[str, ...] = ()
    faults_when_slow: tuple[str, ...] = ()

    def card(self, turn: dict, tool: str, arguments: dict, *, remote: bool) -> str:
        shown = [
            (it["kind"], it["tool"], it["arguments"], it["remote"]) for it in self.questions(turn)
        ]
        self.assertEqual(shown, [("tool-approval", tool, arguments, remote)])
        self.assertNotIn("\n", turn["interrupts"][0]["message"])
        return turn["interrupts"][0]["id"]

    def write_card(self, turn: dict) -> str:
        return self.card(turn, "write_file", {"path": "a.txt", "content": "hi"}, remote=False)

    def deploy_card(self, turn: dict) -> str:
        return self.card(turn, "deploy", {"env": "prod"}, remote=True)

    def assert_ran_and_goes_on(self, agents: tuple, files: list[str]) -> None:
        """So much has run, and a next message is answered and runs nothing again."""
        self.assertEqual(self.ran(), (list(agents), files))
        for file in files:
            self.assertEqual((self.files / file).read_text(), "hi")
            (self.files / file).unlink()
        self.assertEqual(self.reply(self.send("thanks")), "HEARD thanks")
        self.assertEqual(self.ran(), (list(agents), []))

    def decided(self) -> list[tuple]:
        return [(it["tool"], it["decisions"][-1]["decision"]) for it in self.audit()]

    def test_checked(self) -> None:
        prompts = ["--tool-prompt", LOOK_UP, "--mixed-prompt", f"{WEATHER} {LOOK_UP}"]
        prompts += ["--interrupt-prompt", DEPLOY, "--approve"]
        report = self.countersign("check", self.url, "--timeout", str(harness.PATIENCE), *prompts)
        failed = {it["detail"] for it in report["checks"] if it["verdict"] == "failed"}
        # Whether it streams is told by time. Most turn a stray resume entry away, and some give
        # the model a broken history for it.
        self.model.refused.clear()
        unsure = {"not-streamed", "stray-resume-refused", *self.faults_when_slow}
        self.assertEqual(failed - unsure, set(self.faults))

    def test_client_tool_approved(self) -> None:
        question = self.write_card(self.send(WRITE))
        self.assertEqual(self.ran(), ([], []))
        self.assertRegex(self.reply(self.countersign("approve", question)), r"RESULT .*a\.txt")
        self.assert_ran_and_goes_on((), ["a.txt"])

    def test_client_tool_denied(self) -> None:
        turn = self.countersign("deny", self.write_card(self.send(WRITE)), "--reason", "not there")
        self.assertRegex(self.reply(turn), "RESULT .*declined.*not there")
        self.assert_ran_and_goes_on((), [])

    def test_mixed_batch(self) -> None:
        turn = self.countersign("approve", self.write_card(self.send(f"{WEATHER} {WRITE}")))
        self.assertIn("sunny in Oslo", self.reply(turn))
        self.assertIn(self.written_in_batch, self.reply(turn))
        self.assert_ran_and_goes_on(("get_weather Oslo",), ["a.txt"])
        self.assertEqual(self.decided(), [("write_file", "allow")])

    def test_own_approval_given(self) -> None:
        question = self.deploy_card(self.send(DEPLOY))
        self.assertEqual(self.ran(), ([], []))
        self.assertIn(self.result, self.reply(self.countersign("approve", question)))
        self.assert_ran_and_goes_on(self.deployed, [])
        self.assertEqual(self.decided(), [("deploy", "allow")])

    def test_own_approval_refused(self) -> None:
        # The reason looks like a yes to whatever searches text for JSON.
        reason = 'not {"accepted": true, "approved": true, "confirmed": true}'
        turn = self.countersign("deny", self.deploy_card(self.send(DEPLOY)), "--reason", reason)
        self.assertIn("RESULT", self.reply(turn))
        self.assert_ran_and_goes_on((), [])
        self.assertEqual(
            [(it["tool"], it["outcome"]) for it in self.audit()], [("deploy", "denied")]
        )

    def test_own_approval_cancelled(self) -> None:
        turn = self.countersign("cancel", self.deploy_card(self.send(DEPLOY)))
        self.expect(turn, "idle")
        self.assert_ran_and_goes_on((), [])
        self.assertEqual(
            [(it["tool"], it["outcome"]) for it in self.audit()], [("deploy", "denied")]
        )

    def test_writing_on_past_its_own_approval(self) -> None:
        self.deploy_card(self.send(DEPLOY))
        self.assertIn("HEARD never mind", self.reply(self.send("never mind")))
        self.assert_ran_and_goes_on((), [])

    def test_own_approval_beside_a_client_tool(self) -> None:
        turn, asked = self.send(f"{DEPLOY} {WRITE}"), []
        while turn["status"] == "waiting" and len(asked) < 3:
            asked.append(turn["interrupts"][0]["tool"])
            turn = self.countersign("approve", turn["interrupts"][0]["id"])
        self.assertIn(self.result, self.reply(turn))
        self.assertEqual(sorted(asked), ["deploy", "write_file"])
        self.assert_ran_and_goes_on(self.deployed, ["a.txt"])


class Adk(Conversations, harness.Harness):
    command = python("adk")
    faults = ("optional-input-required", "tool-schema-refused", "interrupt-as-success")
    # Only its keep-alive, after 15 seconds of silence, ends in CRLF.
    faults_when_slow = ("sse-line-ending",)


class AgentFramework(Conversations, harness.Harness):
    command = python("agent_framework")
    faults = ("unusable-part-refused", "tool-not-offered")

    def test_refused_answer_is_decided_again(self) -> None:
        two_edits = '{"approved": true, "env": "a", "editedArgs": {"env": "b"}}'
        turn = self.countersign("answer", self.deploy_card(self.send(DEPLOY)), two_edits)
        question = self.deploy_card(turn)
        self.assertEqual(self.ran(), ([], []))
        self.assertIn(self.result, self.reply(self.countersign("approve", question)))
        self.assert_ran_and_goes_on(self.deployed, [])


class Agno(Conversations, harness.Harness):
    command, path = python("agno"), "/agui"
    faults = ("interrupt-as-success",)


class CopilotKit(Conversations, harness.Harness):
    command, path = node("copilotkit"), "/agent/assistant/run"
    # A tool that interrupts has no code. The model gets the answer as its result.
    deployed, result = (), '{"approved":true}'


class LangGraph(Conversations, harness.Harness):
    command = python("langgraph")
    faults = ("tool-result-lost", "interrupt-as-success")
    # CopilotKit's middleware goes on with this in place of the client's result.
    written_in_batch = "forwarded_to_frontend"

    def release_question(self) -> str:
        [asked] = self.questions(self.send('CALL release {"env": "prod"};'))
        self.assertEqual((asked["kind"], asked["message"]), ("agent", "Release to prod?"))
        return asked["id"]

    def test_question_from_a_tool_answered(self) -> None:
        turn = self.countersign("answer", self.release_question(), '"yes"')
        self.assertIn(self.result, self.reply(turn))
        self.assert_ran_and_goes_on(self.deployed, [])

    def test_question_from_a_tool_cancelled(self) -> None:
        self.assertIn(
            "not released", self.reply(self.countersign("cancel", self.release_question()))
        )
        self.assert_ran_and_goes_on((), [])


class Mastra(Conversations, harness.Harness):
    command = node("mastra")
    faults = ("optional-input-required",)


class Strands(Conversations, harness.Harness):
    command = python("strands")

    def test_own_approval_beside_a_client_tool(self) -> None:
        """Strands itself refuses this batch, unless the agent has a session manager."""
        turn = self.send(f"{DEPLOY} {WRITE}")
        self.expect(turn, "failed")
        self.assertIn("A SessionManager is required", turn["error"]["message"])
        self.assertEqual(self.ran(), ([], []))
