// Takes the Rust baseline, crates/ffi/benches/deltas.rs. It fails if a figure is over its limit.

import Countersign
import Foundation
import Support

let (rounds, mostRatio) = (7, 5.0)
let (turns, mostGrowth) = (10_000, 2048)

func baseline(_ arguments: String...) throws -> String {
    let (process, output) = (Process(), Pipe())
    process.executableURL = URL(fileURLWithPath: CommandLine.arguments[1])
    process.arguments = arguments
    process.standardOutput = output
    try process.run()
    let printed = output.fileHandleForReading.readDataToEndOfFile()
    process.waitUntilExit()
    precondition(process.terminationStatus == 0, "The baseline failed.")
    return String(decoding: printed, as: UTF8.self).trimmingCharacters(in: .newlines)
}

/// The milliseconds from `send` until a subscriber has the whole reply.
func play(_ assistant: Assistant) async throws -> Double {
    let chat = try await assistant.create()
    var snapshots = chat.snapshots.makeAsyncIterator()
    var latest = try await snapshots.next()

    let began = ContinuousClock.now
    async let sent = chat.send("Go")
    while let turn = latest?.turn,
        turn.status == .running || turn.status == .idle && turn.text.isEmpty
    {
        latest = try await snapshots.next()
    }
    let elapsed = began.duration(to: .now)
    precondition(latest?.turn.text == String(repeating: "word ", count: 100_000), "Text was lost.")
    _ = try await sent
    try await assistant.shutDown()
    return elapsed / .milliseconds(1)
}

func deltas() async throws -> Bool {
    let folder = try newFolder()
    let recording = folder.appendingPathComponent("deltas.ndjson").path
    _ = try baseline("record", recording)
    let model = Scripted { _ in
        Pieces { pieces in
            for _ in 0..<100_000 { pieces.yield(.text("word ")) }
            pieces.finish()
        }
    }
    var measured: [[Double]] = []
    for _ in 0..<rounds {
        let home = { folder.appendingPathComponent(UUID().uuidString) }
        try await measured.append([
            Double(json: JSON(parsing: baseline("play", recording, home().path))),
            play(Assistant.open(home: home(), source: .replay(path: recording))),
            play(Assistant.open(home: home(), model: model)),
        ])
    }
    say("100,000 deltas to a subscriber: the median of \(rounds) rounds")
    let ratios = ["Rust", "Swift", "Swift, from a model in Swift"].enumerated().map { at, name in
        let (time, ratio) = (
            median(measured.map { $0[at] }), median(measured.map { $0[at] / $0[0] })
        )
        say(String(format: "%8.0f ms %6.2f times Rust's  ", time, ratio) + name)
        return ratio
    }
    return ratios.allSatisfy { $0 <= mostRatio }
}

func median(_ values: [Double]) -> Double { values.sorted()[values.count / 2] }

func residentKiB() throws -> Int {
    let lines = try String(contentsOfFile: "/proc/self/status", encoding: .utf8).split(
        separator: "\n")
    let figure = lines.first { $0.hasPrefix("RssAnon:") }?.filter(\.isNumber)
    return try Int(json: JSON(parsing: String(figure ?? "")))
}

/// Each turn has a thread and a subscriber of its own, an approval, a tool and two runs of a model.
func memory() async throws -> Bool {
    let home = try newFolder()
    let tools = [pay { _, _ in "Paid" }.needsApproval()]
    let assistant = try await Assistant.open(home: home, model: Scripted.payer(), tools: tools)
    func resident(after turns: Int) async throws -> Int {
        for _ in 0..<turns {
            let chat = try await assistant.create()
            var snapshots = chat.snapshots.makeAsyncIterator()
            let asked = try await chat.send("Pay five")
            let turn = try await chat.submit(asked.interrupts[0].id, .approve())
            let seen = try await snapshots.next()
            precondition(turn.text == "Paid" && seen != nil, "A turn went wrong.")
            try await chat.close()
        }
        return try residentKiB()
    }
    // The first turns fill SQLite's page cache.
    let (before, after) = try await (resident(after: turns / 5), resident(after: turns))
    try await assistant.shutDown()
    say(
        "\(turns) turns: \(before) KiB resident before, \(after) KiB after (at most \(mostGrowth) more)"
    )
    return after - before <= mostGrowth
}

// Memory is first, so that growth cannot hide in what the deltas have freed.
let results = try await [memory(), deltas()]
exit(results.contains(false) ? 1 : 0)
