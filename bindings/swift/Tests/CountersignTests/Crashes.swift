import Countersign
import Foundation
import Support
import Testing

/// Starts the program in Tests/Victim, and kills it with SIGKILL once it has reached `stage`.
private func kill(at stage: String) async throws -> URL {
    let home = try newFolder()
    let victim = try Program("Victim", home.path, stage, in: home)
    #expect(String(decoding: victim.output.availableData, as: UTF8.self) == stage + "\n")
    kill(victim.process.processIdentifier, SIGKILL)
    await victim.ended.wait()
    #expect(victim.process.terminationReason == .uncaughtSignal)
    return home
}

@Suite(.timeLimit(.minutes(5))) struct Crashes {
    let runs = Locked<[JSON]>([])

    var tool: Tool {
        pay { [runs] arguments, _ in
            runs.change { $0.append(arguments) }
            return "Paid"
        }.needsApproval()
    }

    @Test func aCardOutlivesAKillAndItsCallRunsOnce() async throws {
        let it = try await Fixture(tool, in: kill(at: "waiting"))
        let card = try #require(await it.assistant.list().first?.cards.first)
        #expect(runs.value == [])
        #expect(try await it.chat.submit(card.id, .approve()).text == "Paid")
        #expect(
            try await refusal { try await it.chat.submit(card.id, .approve()) } == .alreadyDecided)
        #expect(runs.value == [["n": 5]])
    }

    @Test func aToolThatWasKilledIsNotRunAgain() async throws {
        let it = try await Fixture(tool, in: kill(at: "running"))
        #expect(try await it.chat.resume().status == .idle)
        #expect(try await it.result() == .unknown(cause: .interrupted))
        #expect(runs.value == [])
    }
}
