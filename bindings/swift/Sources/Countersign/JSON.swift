import Foundation

/// A JSON value, exactly as it was written.
///
/// Foundation's decoders round numbers, reorder keys, and merge keys that differ only in their
/// Unicode normal form. A tool must get the value that the person saw, so this type does none of that.
public enum JSON: Sendable, Equatable {
    case null
    case bool(Bool)
    case number(Number)
    case string(String)
    case array([JSON])
    case object(Object)

    /// A number, kept as its text.
    public struct Number: Sendable, Equatable {
        /// The digits, with any sign, point and exponent.
        public let text: String
    }

    /// Members in their order. Keys are compared byte for byte.
    public struct Object: Sendable, Equatable, ExpressibleByDictionaryLiteral {
        /// Each key with its value.
        public internal(set) var members: [(key: String, value: JSON)] = []

        public init(dictionaryLiteral members: (String, JSON)...) {
            for (key, value) in members { self[key] = value }
        }

        /// The value under a key. Setting it to nil removes the member.
        public subscript(key: String) -> JSON? {
            get { index(of: key).map { members[$0].value } }
            set {
                switch (index(of: key), newValue) {
                case (let index?, let value?): members[index].value = value
                case (let index?, nil): members.remove(at: index)
                case (nil, let value?): members.append((key, value))
                case (nil, nil): break
                }
            }
        }

        /// Order makes no difference.
        public static func == (left: Self, right: Self) -> Bool {
            left.members.count == right.members.count
                && zip(left.members, right.members).allSatisfy { mine, theirs in
                    let isAligned = mine.key.utf8.elementsEqual(theirs.key.utf8)
                    return mine.value == (isAligned ? theirs.value : right[mine.key])
                }
        }

        private func index(of key: String) -> Int? {
            members.firstIndex { $0.key == key && $0.key.utf8.elementsEqual(key.utf8) }
        }
    }

    /// The member of an object. It is nil if there is none, or if this is no object.
    public subscript(key: String) -> JSON? { objectValue?[key] }

    /// The text, if this is a string.
    public var stringValue: String? { if case .string(let text) = self { text } else { nil } }
    /// The value, if this is true or false.
    public var boolValue: Bool? { if case .bool(let value) = self { value } else { nil } }
    /// The value, if this is a whole number that fits.
    public var intValue: Int? { try? Int(json: self) }
    /// The nearest `Double`, if this is a number.
    public var doubleValue: Double? { try? Double(json: self) }
    /// The items, if this is an array.
    public var arrayValue: [JSON]? { if case .array(let items) = self { items } else { nil } }
    /// The members, if this is an object.
    public var objectValue: Object? { if case .object(let object) = self { object } else { nil } }

    /// Encodes a value with `JSONEncoder`.
    public init(encoding value: some Encodable) throws {
        try self.init(parsing: String(decoding: JSONEncoder().encode(value), as: UTF8.self))
    }

    /// Decodes it with `JSONDecoder`.
    public func decode<Value: Decodable>(_ type: Value.Type = Value.self) throws -> Value {
        try JSONDecoder().decode(type, from: Data(description.utf8))
    }
}

extension JSON: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
    ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    public init(booleanLiteral value: Bool) { self = .bool(value) }
    public init(integerLiteral value: Int64) { self = value.jsonValue }
    public init(floatLiteral value: Double) { self = value.jsonValue }
    public init(stringLiteral text: String) { self = .string(text) }
    public init(arrayLiteral items: JSON...) { self = .array(items) }
    public init(dictionaryLiteral members: (String, JSON)...) {
        var object: Object = [:]
        for (key, value) in members { object[key] = value }
        self = .object(object)
    }
}
