extension JSON: CustomStringConvertible {
    /// The value as JSON text, on one line.
    public var description: String {
        var bytes: [UInt8] = []
        write(to: &bytes)
        return String(decoding: bytes, as: UTF8.self)
    }

    private func write(to bytes: inout [UInt8]) {
        switch self {
        case .null: bytes += "null".utf8
        case .bool(let value): bytes += String(value).utf8
        case .number(let number): bytes += number.text.utf8
        case .string(let text): quote(text, to: &bytes)
        case .array(let items):
            bytes += "[".utf8
            for (index, item) in items.enumerated() {
                if index > 0 { bytes += ",".utf8 }
                item.write(to: &bytes)
            }
            bytes += "]".utf8
        case .object(let object):
            bytes += "{".utf8
            for (index, member) in object.members.enumerated() {
                if index > 0 { bytes += ",".utf8 }
                quote(member.key, to: &bytes)
                bytes += ":".utf8
                member.value.write(to: &bytes)
            }
            bytes += "}".utf8
        }
    }
}

private func quote(_ text: String, to bytes: inout [UInt8]) {
    bytes += "\"".utf8
    for byte in text.utf8 {
        switch Unicode.Scalar(byte) {
        case "\"", "\\": bytes += [UInt8(ascii: "\\"), byte]
        case "\n": bytes += "\\n".utf8
        case ..<" ": bytes += "\\u00\(byte < 16 ? "0" : "")\(String(byte, radix: 16))".utf8
        default: bytes.append(byte)
        }
    }
    bytes += "\"".utf8
}
