import { useState } from "react";

/** Waits for a command, and says whether it was accepted. */
export type Attempt = (command: Promise<unknown>) => Promise<boolean>;

/** `refusal` tells a visitor why the latest command was refused. The console tells a developer. */
export function useAttempt(): { attempt: Attempt; refusal?: string } {
  const [refusal, setRefusal] = useState<string>();
  async function attempt(command: Promise<unknown>) {
    setRefusal(undefined);
    try {
      await command;
      return true;
    } catch (error) {
      console.warn(error);
      const { code } = error as { code?: string };
      if (code === "in-use") setRefusal("Another tab is at work on this deck. Wait for it.");
      else if (code !== "closed" && code !== "load") setRefusal("That did not work. Try again.");
      return false;
    }
  }
  return { attempt, refusal };
}
