extension JSON {
    /// Reads JSON text. A repeated key is an error, since readers differ on which value counts.
    public init(parsing text: String) throws {
        var parser = Parser(bytes: Array(text.utf8))
        self = try parser.value(depth: 0)
        parser.skipSpace()
        guard parser.next == nil else { throw parser.expected("the end of the text") }
    }
}

private struct Parser {
    /// The library reads 128 levels, and a view adds a few. The stack of a task is small.
    static let deepest = 160

    let bytes: [UInt8]
    var position = 0

    var next: Unicode.Scalar? { position < bytes.count ? Unicode.Scalar(bytes[position]) : nil }

    mutating func value(depth: Int) throws -> JSON {
        guard depth <= Self.deepest else { throw expected("at most \(Self.deepest) levels") }
        skipSpace()
        switch next {
        case "{": return try .object(object(depth: depth))
        case "[": return try .array(array(depth: depth))
        case "\"": return try .string(string())
        case "t": return try word("true", .bool(true))
        case "f": return try word("false", .bool(false))
        case "n": return try word("null", .null)
        default: return try .number(number())
        }
    }

    mutating func object(depth: Int) throws -> JSON.Object {
        var object: JSON.Object = [:]
        var keys = Set<[UInt8]>()
        position += 1
        if takePunctuation("}") { return object }
        repeat {
            skipSpace()
            let key = try string()
            guard keys.insert(Array(key.utf8)).inserted else { throw expected("no repeated key") }
            guard takePunctuation(":") else { throw expected("a colon") }
            try object.members.append((key, value(depth: depth + 1)))
        } while takePunctuation(",")
        guard takePunctuation("}") else { throw expected("a comma or }") }
        return object
    }

    mutating func array(depth: Int) throws -> [JSON] {
        var items: [JSON] = []
        position += 1
        if takePunctuation("]") { return items }
        repeat { try items.append(value(depth: depth + 1)) } while takePunctuation(",")
        guard takePunctuation("]") else { throw expected("a comma or ]") }
        return items
    }

    mutating func string() throws -> String {
        guard take("\"") else { throw expected("a string") }
        var text = ""
        while true {
            let start = position
            while let next, next >= " ", next != "\"", next != "\\" { position += 1 }
            text += String(decoding: bytes[start..<position], as: UTF8.self)
            if take("\"") { return text }
            guard take("\\") else { throw expected("the end of the string") }
            try text.unicodeScalars.append(escaped())
        }
    }

    mutating func escaped() throws -> Unicode.Scalar {
        if take("u") {
            var code = try codeUnit()
            if (0xD800..<0xDC00).contains(code), take("\\"), take("u") {
                let low = try codeUnit()
                if (0xDC00..<0xE000).contains(low) {
                    code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00)
                }
            }
            guard let scalar = Unicode.Scalar(code) else { throw expected("a whole character") }
            return scalar
        }
        let scalar: Unicode.Scalar =
            switch next {
            case "\"": "\""
            case "\\": "\\"
            case "/": "/"
            case "b": "\u{8}"
            case "f": "\u{C}"
            case "n": "\n"
            case "r": "\r"
            case "t": "\t"
            default: throw expected("an escape")
            }
        position += 1
        return scalar
    }

    mutating func codeUnit() throws -> UInt32 {
        var code: UInt32 = 0
        for _ in 0..<4 {
            guard let next, let digit = Character(next).hexDigitValue else {
                throw expected("a hexadecimal digit")
            }
            code = code << 4 + UInt32(digit)
            position += 1
        }
        return code
    }

    mutating func number() throws -> JSON.Number {
        let start = position
        _ = take("-")
        if !take("0") { try digits(or: "a value") }
        if take(".") { try digits(or: "a digit") }
        if take("e") || take("E") {
            _ = take("+") || take("-")
            try digits(or: "a digit")
        }
        return JSON.Number(text: String(decoding: bytes[start..<position], as: UTF8.self))
    }

    mutating func digits(or what: String) throws {
        let start = position
        while let next, next >= "0", next <= "9" { position += 1 }
        if position == start { throw expected(what) }
    }

    mutating func word(_ word: String, _ value: JSON) throws -> JSON {
        guard bytes[position...].starts(with: word.utf8) else { throw expected("a value") }
        position += word.utf8.count
        return value
    }

    mutating func skipSpace() {
        while let next, next == " " || next == "\n" || next == "\r" || next == "\t" {
            position += 1
        }
    }

    mutating func takePunctuation(_ wanted: Unicode.Scalar) -> Bool {
        skipSpace()
        return take(wanted)
    }

    mutating func take(_ wanted: Unicode.Scalar) -> Bool {
        guard next == wanted else { return false }
        position += 1
        return true
    }

    func expected(_ what: String) -> JSONError {
        JSONError(message: "This is not JSON: expected \(what) at byte \(position).")
    }
}
