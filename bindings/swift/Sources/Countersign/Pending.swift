import CountersignNative

extension NativePending {
    /// Waits for the answer. If the task is cancelled, so is the request.
    package func json() async throws -> JSON {
        try await withTaskCancellationHandler {
            do {
                return try JSON(parsing: await answer())
            } catch {
                throw translated(error)
            }
        } onCancel: {
            cancel()
        }
    }

    package func done() async throws { _ = try await json() }
}
