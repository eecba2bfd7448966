import { ChatClient, fetchServerSentEvents } from "@tanstack/ai-client";

import { show } from "./show.js";

const chat = new ChatClient({ threadId: "thread", connection: fetchServerSentEvents("/agent") });
chat.subscribeSnapshot(() => {
  show(Object(chat.getSnapshot().messages.at(-1)?.parts.at(-1)).content ?? "");
});
void chat.sendMessage("Hello");
