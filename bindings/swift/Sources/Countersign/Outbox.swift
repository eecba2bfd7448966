import CountersignNative

extension NativeJob {
    /// Passes on each item as JSON. Those that came before an error are passed on too.
    func send<Items: AsyncSequence>(_ items: Items, as json: (Items.Element) -> String) async throws
    {
        let outbox = Outbox(self)
        do {
            for try await item in items {
                // A sequence need not notice cancellation by itself.
                try Task.checkCancellation()
                await outbox.add(json(item))
            }
        } catch {
            await outbox.flush()
            throw error
        }
        await outbox.flush()
    }
}

/// A call to the library costs far more than an item, so items gather while one is under way.
private actor Outbox {
    private static let capacity = 256

    private let job: NativeJob
    private var waiting: [String] = []
    private var sending: Task<Void, Never>?

    init(_ job: NativeJob) { self.job = job }

    func add(_ item: String) async {
        waiting.append(item)
        if sending == nil { sending = Task { await drain() } }
        if waiting.count >= Self.capacity { await flush() }
    }

    func flush() async { await sending?.value }

    private func drain() async {
        while !waiting.isEmpty {
            let batch = waiting
            waiting = []
            await job.send(items: batch)
        }
        sending = nil
    }
}
