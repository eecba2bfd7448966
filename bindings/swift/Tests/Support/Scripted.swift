import Countersign
import Foundation

package typealias Pieces = AsyncThrowingStream<Piece, any Error>

/// A model whose reply is a function of the request.
package struct Scripted: Model {
    private let reply: @Sendable (ModelRequest) async throws -> Pieces

    package init(_ reply: @escaping @Sendable (ModelRequest) async throws -> Pieces) {
        self.reply = reply
    }

    package func generate(_ request: ModelRequest) async throws -> Pieces {
        try await reply(request)
    }

    /// Calls `pay`, and then repeats what it is told of that.
    package static func payer(_ arguments: String = #"{"n":5}"#) -> Scripted {
        Scripted { request in
            guard case .tool(let result) = request.messages.last else {
                return stream(.call(tool: "pay"), .arguments(arguments))
            }
            return stream(.text(result.content.jsonValue.stringValue ?? "Media"))
        }
    }
}

/// Yields the pieces, and then ends or throws.
package func stream(_ pieces: Piece..., throwing error: (any Error)? = nil) -> Pieces {
    Pieces { continuation in
        for piece in pieces { continuation.yield(piece) }
        continuation.finish(throwing: error)
    }
}

package func pay(_ body: @escaping Tool.Body<JSON>) -> Tool {
    Tool("pay", description: "Pays.", schema: ["type": "object"], body: body)
}

/// Waits until the task is cancelled.
package func hang() async throws -> Never {
    while true { try await Task.sleep(for: .seconds(3600)) }
}

/// Prints a line at once, even to a pipe.
package func say(_ line: String) { FileHandle.standardOutput.write(Data((line + "\n").utf8)) }
