/// A value that has a JSON form. Every view and command has the one in the schemas of `spec/`.
public protocol JSONRepresentable: Sendable {
    /// Reads it, or throws a ``JSONError``.
    init(json: JSON) throws
    /// Its JSON form.
    var jsonValue: JSON { get }
}

extension JSON: JSONRepresentable {
    public init(json: JSON) throws { self = json }
    public var jsonValue: JSON { self }
}

extension JSON.Object: JSONRepresentable {
    public init(json: JSON) throws { self = try json.unwrap(json.objectValue, "an object") }
    public var jsonValue: JSON { .object(self) }
}

extension String: JSONRepresentable {
    public init(json: JSON) throws { self = try json.unwrap(json.stringValue, "a string") }
    public var jsonValue: JSON { .string(self) }
}

extension Bool: JSONRepresentable {
    public init(json: JSON) throws { self = try json.unwrap(json.boolValue, "true or false") }
    public var jsonValue: JSON { .bool(self) }
}

extension Double: JSONRepresentable {
    public init(json: JSON) throws {
        self = try json.unwrap(json.numberText.flatMap(Double.init), "a number")
    }
    /// JSON has no infinity and no NaN, so those are null.
    public var jsonValue: JSON { isFinite ? .number(.init(text: description)) : .null }
}

extension Int: JSONRepresentable {}
extension Int64: JSONRepresentable {}

extension JSONRepresentable where Self: FixedWidthInteger {
    public init(json: JSON) throws {
        // JSON Schema counts 5.0 as a whole number.
        let digits = json.numberText.map { $0.hasSuffix(".0") ? String($0.dropLast(2)) : $0 }
        self = try json.unwrap(digits.flatMap { Self($0) }, "a whole number that fits \(Self.self)")
    }
    public var jsonValue: JSON { .number(.init(text: String(self))) }
}

extension Array: JSONRepresentable where Element: JSONRepresentable {
    public init(json: JSON) throws {
        self = try json.unwrap(json.arrayValue, "an array").map(Element.init(json:))
    }
    public var jsonValue: JSON { .array(map(\.jsonValue)) }
}

extension JSONRepresentable where Self: RawRepresentable<String> {
    public init(json: JSON) throws {
        self = try json.unwrap(json.stringValue.flatMap(Self.init(rawValue:)), "\(Self.self)")
    }
    public var jsonValue: JSON { .string(rawValue) }
}

// What the generated types read and write themselves with.
extension JSON {
    package func required<Value: JSONRepresentable>(_ key: String) throws -> Value {
        try Value(json: unwrap(member(key), "an object with \"\(key)\""))
    }

    package func optional<Value: JSONRepresentable>(_ key: String) throws -> Value? {
        guard let found = try member(key), found != .null else { return nil }
        return try Value(json: found)
    }

    func member(_ key: String) throws -> JSON? { try Object(json: self)[key] }

    package static func present(_ members: [(String, JSON?)]) -> JSON {
        var object: Object = [:]
        for case (let key, let value?) in members { object.members.append((key, value)) }
        return .object(object)
    }

    static func orNull(_ value: (some JSONRepresentable)?) -> JSON { value?.jsonValue ?? .null }

    func merging(_ other: JSON) -> JSON {
        .present([self, other].flatMap { $0.objectValue?.members ?? [] })
    }

    func isNot(_ what: String) -> JSONError {
        JSONError(message: "Expected \(what), but found \(description.prefix(200)).")
    }

    fileprivate var numberText: String? { if case .number(let it) = self { it.text } else { nil } }

    fileprivate func unwrap<Value>(_ value: Value?, _ what: @autoclosure () -> String) throws
        -> Value
    {
        guard let value else { throw isNot(what()) }
        return value
    }
}
