import Countersign
import Testing

struct JSONTests {
    @Test(arguments: [
        #"{"z":1.10,"a":[18446744073709551615,-0,1E+400],"":{}}"#, "[true,false,null,[]]",
        #""\"\\\n\u0000\u001f""#, "\"\u{FEFF}🙂\u{7F}\"", "{\"\u{E9}\":1,\"e\u{301}\":2}",
    ])
    func textComesBackByteForByte(text: String) throws {
        #expect(try Array(JSON(parsing: text).description.utf8) == Array(text.utf8))
    }

    @Test func escapesAndSpaceAreRead() throws {
        #expect(
            try JSON(parsing: #" [ "\ud83d\uDE42\u00e9\/\b\f\r\t" , 1 ] "#) == [
                "🙂é/\u{8}\u{C}\r\t", 1,
            ])
    }

    @Test(arguments: [
        "", "{", "[1,]", #"{"a":1,}"#, #"{"a" 1}"#, "{a:1}", #"{"a":1,"\u0061":2}"#, "01", "1.",
        "-", "1e", "+1",
        "tru", "nul", "1 1", "\"", "\"\n\"", #""\x""#, #""\u12""#, #""\ud83d""#, #""\ud83d\u0041""#,
        #""\ude42""#,
        String(repeating: "[", count: 200) + String(repeating: "]", count: 200),
    ])
    func whatIsNotJSONIsAnError(text: String) {
        #expect(throws: JSONError.self) { try JSON(parsing: text) }
    }

    @Test func aNumberIsAnIntegerOnlyIfNothingIsLost() throws {
        let numbers = try JSON(parsing: "[5,5.0,5.5,9223372036854775808]").arrayValue
        #expect(numbers?.map(\.intValue) == [5, 5, nil, nil])
        #expect(Double.nan.jsonValue == .null)
    }

    @Test func objectsAreEqualInAnyOrder() {
        #expect(["a": 1, "b": 2] as JSON == ["b": 2, "a": 1])
        #expect(["a": 1, "b": 2] as JSON != ["a": 1, "c": 2])
    }

    @Test func codableValuesCrossBothWays() throws {
        struct Order: Codable, Equatable { let id: UInt64 }
        let json = try JSON(encoding: Order(id: .max))
        #expect(json.description == #"{"id":18446744073709551615}"#)
        #expect(try json.decode() == Order(id: .max))
    }

    @Test func aViewOfTheWrongShapeSaysWhatIsMissing() {
        #expect { try Failure(json: ["code": "limit"]) } throws: {
            "\($0)" == #"Expected an object with "message", but found {"code":"limit"}."#
        }
    }
}
