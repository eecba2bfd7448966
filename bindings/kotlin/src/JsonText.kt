// JSON's text. Android's own parser rounds numbers and the JVM has none, and any other would be a dependency.

package countersign

private const val MAX_DEPTH = 256
private const val ESCAPES = "\"\\/bfnrt"
private const val ESCAPED = "\"\\/\b\u000c\n\r\t"
private const val HEX_DIGITS = "0123456789abcdefABCDEF"

internal fun StringBuilder.appendJson(json: Json) {
    when (json) {
        Json.Null -> append("null")

        is Json.Bool -> append(json.value)

        is Json.Number -> append(json.text)

        is Json.Text -> appendQuoted(json.value)

        is Json.Array -> appendAll('[', json.value, ']') { appendJson(it) }

        is Json.Object -> appendAll('{', json.value.entries, '}') { (key, value) ->
            appendQuoted(key)
            append(':').appendJson(value)
        }
    }
}

private inline fun <T> StringBuilder.appendAll(open: Char, items: Iterable<T>, close: Char, write: (T) -> Unit) {
    append(open)
    items.forEachIndexed { index, item ->
        if (index > 0) append(',')
        write(item)
    }
    append(close)
}

/** Half of a surrogate pair has no UTF-8, so it becomes U+FFFD. */
internal fun String.wellFormed(): String {
    if (none(Char::isSurrogate)) return this
    val isWhole = { at: Int -> !this[at].isSurrogate() || hasSurrogatePairAt(at) || hasSurrogatePairAt(at - 1) }
    return String(CharArray(length) { if (isWhole(it)) this[it] else '\ufffd' })
}

private fun StringBuilder.appendQuoted(text: String) {
    append('"')
    for (char in text.wellFormed()) {
        when {
            char == '"' || char == '\\' -> append('\\').append(char)
            char < ' ' -> append("\\u").append(char.code.toString(16).padStart(4, '0'))
            else -> append(char)
        }
    }
    append('"')
}

internal class JsonReader(private val text: String) {
    private var at = 0

    fun document(): Json = value(0).also { if (peek() != null) fail("the end") }

    private fun value(depth: Int): Json = when {
        depth > MAX_DEPTH -> fail("at most $MAX_DEPTH levels")
        peek() == '"' -> Json.Text(string())
        take("[") -> Json.Array(buildList { each("]") { add(value(depth + 1)) } })
        take("{") -> Json.Object(buildMap { each("}") { member(depth, this) } })
        take("true") -> Json.Bool(true)
        take("false") -> Json.Bool(false)
        take("null") -> Json.Null
        else -> number()
    }

    private inline fun each(close: String, read: () -> Unit) {
        if (take(close)) return
        do read() while (take(","))
        if (!take(close)) fail("a comma or $close")
    }

    private fun member(depth: Int, members: MutableMap<String, Json>) {
        val key = string()
        if (key in members) fail("no second \"$key\"")
        if (!take(":")) fail("a colon")
        members[key] = value(depth + 1)
    }

    private fun number(): Json {
        val start = at
        while (at < text.length && text[at] in "+-.0123456789eE") at++
        return if (at > start) Json.Number(text.substring(start, at)) else fail("a value")
    }

    private fun string(): String {
        if (!take("\"")) fail("a string")
        val read = StringBuilder()
        while (true) {
            val start = at
            while (at < text.length && text[at] >= ' ' && text[at] != '"' && text[at] != '\\') at++
            read.append(text, start, at)
            when (text.getOrNull(at++)) {
                '"' -> return read.toString()
                '\\' -> read.append(escape())
                else -> fail("the end of the string")
            }
        }
    }

    private fun escape(): Char {
        val kind = text.getOrNull(at++) ?: fail("an escape")
        if (kind != 'u') return ESCAPED.getOrNull(ESCAPES.indexOf(kind)) ?: fail("an escape")
        val digits = text.substring(at, minOf(at + 4, text.length))
        if (digits.count { it in HEX_DIGITS } != 4) fail("four hex digits")
        at += 4
        return digits.toInt(16).toChar()
    }

    private fun peek(): Char? {
        while (at < text.length && text[at] in " \t\r\n") at++
        return text.getOrNull(at)
    }

    private fun take(word: String): Boolean =
        (peek() != null && text.startsWith(word, at)).also { if (it) at += word.length }

    private fun fail(expected: String): Nothing =
        throw IllegalArgumentException("the text is not JSON: expected $expected at character $at")
}
