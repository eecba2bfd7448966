import Foundation
import Support
import Testing

/// One of this package's programs, running.
struct Program {
    let process = Process()
    let ended = Signal()
    let input: FileHandle
    let output: FileHandle

    init(_ name: String, _ arguments: String..., in folder: URL) throws {
        let programs = ProcessInfo.processInfo.environment["COUNTERSIGN_SWIFT_PROGRAMS"]
        let (typed, printed) = (Pipe(), Pipe())
        (input, output) = (typed.fileHandleForWriting, printed.fileHandleForReading)
        process.executableURL = URL(
            fileURLWithPath: try #require(programs, "Run bindings/swift/test.")
        )
        .appendingPathComponent(name)
        process.arguments = arguments
        process.currentDirectoryURL = folder
        (process.standardInput, process.standardOutput) = (typed, printed)
        process.terminationHandler = { [ended] _ in ended.fire() }
        try process.run()
    }

    /// All that it prints, given this input.
    func answering(_ text: String) async throws -> String {
        try input.write(contentsOf: Data(text.utf8))
        try input.close()
        let printed = String(decoding: output.readDataToEndOfFile(), as: UTF8.self)
        await ended.wait()
        #expect(process.terminationStatus == 0, "\(printed)")
        return printed
    }
}
