package tests

import countersign.Json
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith

val jsonTests = listOf(
    Test("JSON keeps its numbers and the order of its keys") {
        val text = """{"z":[18446744073709551617,0.10,-1E+400],"a":{"":null},"b":true}"""
        assertEquals(text, Json.parse(text).toString())
        assertEquals(5, Json.parse("5.0").int)
        assertFailsWith<IllegalArgumentException> { Json.parse("5.5").long }
        assertFailsWith<IllegalArgumentException> { Json.parse("4294967301").int }
    },
    Test("JSON text is escaped, and half a character is replaced") {
        assertEquals("\"/\b\n\\\ud83d\ude00", Json.parse(""" "\"\/\b\n\\\ud83d\uDE00" """).string)
        assertEquals("\"\\\"\\u0000\ud83d\ude00\ufffd\"", Json.of("\"\u0000\ud83d\ude00\ud83d").toString())
    },
    Test("what is not JSON is refused") {
        val texts = listOf("", "{", "[1,]", "01", "1 2", "\"\n\"", "\"\\x\"", "\"\\u12\"", """{"a":1,"a":2}""", "nul")
        for (text in texts + "[".repeat(100_000)) {
            assertFailsWith<IllegalArgumentException>(text.take(20)) { Json.parse(text) }
        }
        for (value in listOf(Double.NaN, Any(), mapOf(1 to 2))) {
            assertFailsWith<IllegalArgumentException> { Json.of(value) }
        }
    },
)
