import Countersign
import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Posts each run with `URLSession`, and yields the `data:` lines of the reply.
struct Posting: Connection {
    typealias Events = AsyncThrowingStream<String, any Error>

    let url: String

    func connect(_ input: RunAgentInput) throws -> Events {
        guard let address = URL(string: url) else { throw URLError(.badURL) }
        var request = URLRequest(url: address)
        request.httpMethod = "POST"
        request.httpBody = Data(input.jsonValue.description.utf8)
        request.allHTTPHeaderFields = [
            "Content-Type": "application/json", "Accept": "text/event-stream",
        ]

        let (events, continuation) = Events.makeStream()
        let session = URLSession(
            configuration: .ephemeral, delegate: Reader(continuation), delegateQueue: nil)
        let task = session.dataTask(with: request)
        continuation.onTermination = { if case .cancelled = $0 { task.cancel() } }
        task.resume()
        session.finishTasksAndInvalidate()
        return events
    }
}

/// A session calls its delegate on one queue, a call at a time.
private final class Reader: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    private let events: Posting.Events.Continuation
    private var unread = Data()

    init(_ events: Posting.Events.Continuation) { self.events = events }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        unread += data
        while let end = unread.firstIndex(of: UInt8(ascii: "\n")) {
            let line = String(decoding: unread[..<end], as: UTF8.self)
            unread.removeSubrange(...end)
            if line.hasPrefix("data:") { events.yield(String(line.dropFirst(5))) }
        }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?
    ) {
        events.finish(throwing: error)
    }
}
