package countersign

/** Anything that can be written as JSON. */
public interface JsonValue {
    /** It as JSON. */
    public fun toJson(): Json
}

/**
 * A JSON value. Reading a value as what it is not throws an [IllegalArgumentException].
 *
 * A number in a tool's result keeps its text. One in arguments keeps only its value: `1e2` comes as `100.0` and `1.10`
 * as `1.1`, and a number that would be rounded is refused.
 */
public sealed class Json : JsonValue {
    public data object Null : Json()

    public data class Bool(val value: Boolean) : Json()

    /** For a fraction, give [text] to `toBigDecimal` or read [double]. */
    public data class Number(val text: String) : Json() {
        init {
            require(NUMBER.matches(text)) { "$text is not a JSON number" }
        }
    }

    public data class Text(val value: String) : Json()

    public data class Array(val value: List<Json>) : Json()

    public data class Object(val value: Map<String, Json>) : Json() {
        public operator fun contains(key: String): Boolean = key in value
    }

    public val string: String get() = (this as? Text)?.value ?: isNot("a string")
    public val boolean: Boolean get() = (this as? Bool)?.value ?: isNot("a boolean")
    public val double: Double get() = (this as? Number)?.text?.toDouble() ?: isNot("a number")
    public val items: List<Json> get() = (this as? Array)?.value ?: isNot("an array")
    public val members: Map<String, Json> get() = (this as? Object)?.value ?: isNot("an object")
    public val int: Int get() = long.let { if (it == it.toInt().toLong()) it.toInt() else isNot("an Int") }

    /** As for JSON Schema, `5.0` is an integer. */
    public val long: Long
        get() {
            val text = (this as? Number)?.text ?: isNot("a number")
            return text.toLongOrNull()
                ?: runCatching { text.toBigDecimal().longValueExact() }.getOrElse { isNot("a Long") }
        }

    /** The member with this key, which must be there. For one that is optional, use [members]. */
    public operator fun get(key: String): Json = members[key] ?: isNot("an object with the member \"$key\"")

    /** Kotlin's null for JSON's. */
    public fun orNull(): Json? = takeUnless { it is Null }

    final override fun toJson(): Json = this

    /** Its JSON text. */
    final override fun toString(): String = StringBuilder().also { it.appendJson(this) }.toString()

    internal fun isNot(what: String): Nothing = throw IllegalArgumentException("${toString().take(200)} is not $what")

    public companion object {
        private val NUMBER = Regex("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?")

        /** Reads JSON text. A repeated key is an error. */
        public fun parse(text: String): Json = JsonReader(text).document()

        /** Converts null, `Unit`, a boolean, a number, a string, a [JsonValue], or a list or map of those. */
        public fun of(value: Any?): Json = when (value) {
            null, Unit -> Null
            is JsonValue -> value.toJson()
            is Boolean -> Bool(value)
            is kotlin.Number -> Number(value.toString())
            is CharSequence -> Text(value.toString())
            is Collection<*> -> Array(value.map(::of))
            is Map<*, *> -> Object(value.entries.associate { (key, member) -> of(key).string to of(member) })
            else -> throw IllegalArgumentException("a ${value.javaClass.name} is not JSON; make it a JsonValue")
        }

        /** An object with these members. */
        public fun of(vararg members: Pair<String, Any?>): Json = of(members.toMap())
    }
}

/** An object without the members that are null. */
internal fun present(vararg members: Pair<String, Any?>): Json = Json.of(members.filter { it.second != null }.toMap())
