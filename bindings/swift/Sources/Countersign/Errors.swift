import CountersignNative
import Foundation

/// Why the assistant refused a request. A run that fails is no error: see ``Turn/status``.
public struct CountersignError: LocalizedError, Equatable, CustomStringConvertible {
    /// What kind of refusal it is.
    public let code: ErrorCode
    /// What happened and what to do next, for a person to read.
    public let message: String

    public var description: String { message }
    public var errorDescription: String? { message }
}

/// Text that is not JSON, or JSON that is not of the type that was asked for.
public struct JSONError: LocalizedError, Equatable, CustomStringConvertible {
    /// What was expected, and what was found.
    public let message: String

    public var description: String { message }
    public var errorDescription: String? { message }
}

/// A tool throws this if it cannot tell whether it had its effect, as when a reply was lost.
public struct OutcomeUnknown: Error {
    /// What the model and the audit are told.
    public let why: String

    /// `why` says what went wrong.
    public init(_ why: String) { self.why = why }
}

/// The library's error as this package's own.
func translated(_ error: any Error) -> any Error {
    guard case NativeError.Refused(let name, let text) = error else { return error }
    let code = ErrorCode(rawValue: name) ?? .other
    return code == .cancelled ? CancellationError() : CountersignError(code: code, message: text)
}

/// An error with no text of its own has a useless `localizedDescription`, so it is described instead.
func message(of error: any Error) -> String {
    if let text = (error as? any LocalizedError)?.errorDescription { return text }
    return type(of: error) is NSError.Type ? error.localizedDescription : String(describing: error)
}
