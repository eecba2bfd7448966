// An assistant-ui thread of its own primitives, with a tool UI that decides by itself.

import {
  ActionBarPrimitive,
  BranchPickerPrimitive,
  ComposerPrimitive,
  ErrorPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  type ToolCallMessagePartProps,
  useAui,
} from "@assistant-ui/react";

function Call({ argsText, approval, respondToApproval }: ToolCallMessagePartProps) {
  return (
    <div>
      <code>{argsText}</code>
      {approval && (
        <>
          <button onClick={() => respondToApproval({ approved: true })}>Yes</button>
          <button onClick={() => respondToApproval({ approved: false, reason: "too dear" })}>
            No
          </button>
        </>
      )}
    </div>
  );
}

const UserMessage = () => (
  <MessagePrimitive.Root>
    <MessagePrimitive.Parts />
    <ActionBarPrimitive.Edit>Reword</ActionBarPrimitive.Edit>
    <BranchPickerPrimitive.Root hideWhenSingleBranch>
      <BranchPickerPrimitive.Previous>Previous</BranchPickerPrimitive.Previous>
      <output>
        <BranchPickerPrimitive.Number /> of <BranchPickerPrimitive.Count />
      </output>
      <BranchPickerPrimitive.Next>Next</BranchPickerPrimitive.Next>
    </BranchPickerPrimitive.Root>
  </MessagePrimitive.Root>
);

const EditComposer = () => (
  <ComposerPrimitive.Root>
    <ComposerPrimitive.Input aria-label="Rewording" />
  </ComposerPrimitive.Root>
);

const AssistantMessage = () => (
  <MessagePrimitive.Root>
    <MessagePrimitive.Parts components={{ tools: { Fallback: Call } }} />
    <MessagePrimitive.Error>
      <ErrorPrimitive.Message />
    </MessagePrimitive.Error>
    <ActionBarPrimitive.Reload>Reload</ActionBarPrimitive.Reload>
  </MessagePrimitive.Root>
);

export function Thread() {
  const aui = useAui();
  const image = { type: "image", image: "data:image/png;base64,AAAA" } as const;
  return (
    <ThreadPrimitive.Root>
      <ThreadPrimitive.Messages components={{ UserMessage, EditComposer, AssistantMessage }} />
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input />
        <ComposerPrimitive.Cancel>Stop</ComposerPrimitive.Cancel>
      </ComposerPrimitive.Root>
      <button onClick={() => aui.thread().append({ content: [image] })}>Send a picture</button>
    </ThreadPrimitive.Root>
  );
}
