# An MCP server whose one tool, pay, adds its `n` to the file $1. So every execution is counted.
while IFS= read -r line; do
    id=${line#*\"id\":}
    id=${id%%[,\}]*}
    case $line in
    *'"method":"initialize"'*)
        reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"bank","version":"1"}}' ;;
    *'"method":"tools/list"'*)
        reply='"result":{"tools":[{"name":"pay","inputSchema":{"type":"object"}}]}' ;;
    *'"method":"tools/call"'*)
        n=${line#*\"n\":}
        echo "${n%%\}*}" >>"$1"
        sleep 0.02
        reply='"result":{"content":[{"type":"text","text":"paid"}]}' ;;
    *'"id":'*) reply='"error":{"code":-32601,"message":"no such method"}' ;;
    *) continue ;;
    esac
    printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
