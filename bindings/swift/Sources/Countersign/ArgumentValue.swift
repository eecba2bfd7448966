extension ArgumentValue: CustomStringConvertible {
    /// The value as plain text, in which hidden characters are named.
    public var description: String {
        switch self {
        case .text(let text): text.description
        case .lines(let lines, _): lines.map(\.description).joined(separator: "\n")
        case .json(let json): json
        }
    }
}
