// The driver for `countersign test --client`; see spec/drivers.md. A case with a model in place of a
// remote agent gets a `Connection` written in Swift, unless the argument is `--built-in`.

import Countersign
import Support

let features = """
    tools policy expiryMs runLimit protobuf history peerVersion needsApproval target preview timeoutMs \
    manual approve always edit deny cancel answer together stop retry wait restart regenerate rewrite \
    switch enqueue withdraw crlf
    """
let hello: JSON = [
    "protocol": 1, "features": features.split(separator: " ").map(String.init).jsonValue,
]
say(hello.description)

var current: Case?
while let line = readLine() {
    let command = try JSON(parsing: line)
    if command["do"] == "open" {
        await current?.crash()
        current = try Case(isBuiltIn: CommandLine.arguments.contains("--built-in"))
    }
    guard let current else { throw Mistake("The first command must be `open`.") }
    try await say(current.obey(command).description)
}
await current?.crash()
current = nil
