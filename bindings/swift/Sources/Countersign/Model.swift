/// A language model of your own, such as the platform's.
public protocol Model: Sendable {
    /// The reply as it is made.
    associatedtype Pieces: AsyncSequence where Pieces.Element == Piece

    /// What its messages are labelled with.
    var name: String? { get }
    /// Where the conversation goes, such as a server's address.
    var identity: String? { get }
    /// How many tokens a prompt may have.
    var promptLimit: Int? { get }
    /// Whether what it reads stays on this device. If not, the file tools ask before they read.
    var onDevice: Bool { get }

    /// Answers a request. An error fails the run, and the task is cancelled when the turn is stopped.
    func generate(_ request: ModelRequest) async throws -> Pieces
}

extension Model {
    /// None.
    public var name: String? { nil }
    /// None.
    public var identity: String? { nil }
    /// None.
    public var promptLimit: Int? { nil }
    /// False, as that is the safe answer.
    public var onDevice: Bool { false }
}
