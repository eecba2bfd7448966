import CountersignNative

/// Values that arrive over time. Each loop over it is a subscription of its own, which begins when
/// the iterator is made, and ends when the loop is left or its task is cancelled.
public struct Feed<Element: Sendable>: AsyncSequence, Sendable {
    /// Makes a batch into elements, given the last element before it.
    typealias Read = @Sendable ([JSON], Element?) throws -> [Element]

    let begin: @Sendable () -> NativeFeed
    let read: Read

    public func makeAsyncIterator() -> Iterator { Iterator(feed: self, native: begin()) }

    /// One subscription.
    public struct Iterator: AsyncIteratorProtocol {
        /// It holds the assistant, which would end if nothing did.
        let feed: Feed
        let native: NativeFeed
        var waiting: ArraySlice<Element> = []
        var latest: Element?

        public mutating func next() async throws -> Element? {
            while waiting.isEmpty {
                guard let batch = try await native.batch() else { return nil }
                waiting = try feed.read(batch, latest)[...]
            }
            latest = waiting.popFirst()
            return latest
        }
    }
}

extension Feed where Element: JSONRepresentable {
    init(begin: @escaping @Sendable () -> NativeFeed) {
        self.init(begin: begin) { batch, _ in try batch.map(Element.init(json:)) }
    }
}

extension NativeFeed {
    fileprivate func batch() async throws -> [JSON]? {
        try await withTaskCancellationHandler {
            do {
                return try await next().map { try [JSON](json: JSON(parsing: $0)) }
            } catch {
                throw translated(error)
            }
        } onCancel: {
            cancel()
        }
    }
}
