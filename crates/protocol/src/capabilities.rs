//! What an agent says that it can do.
//!
//! An absent field is unknown, and only `Some(false)` is a denial. A declaration is advice: no
//! stream is judged by it, and AG-UI has no standard way to fetch one.

use crate::{Object, ToolDefinition, record::record};

record! {
    /// What an agent says that it can do. An absent field is unknown, not unsupported.
    AgentCapabilities {}
    optional {
        /// Who the agent is.
        identity: Identity,
        /// How the agent can be reached.
        transport: Transport,
        /// How the agent uses tools.
        tools: Tools,
        /// What form its answers take.
        output: Output,
        /// How the agent shares and keeps state.
        state: State,
        /// How the agent works with others.
        multi_agent: MultiAgent,
        /// What the agent shows of its reasoning.
        reasoning: Reasoning,
        /// The media that the agent handles.
        multimodal: Multimodal,
        /// What the agent runs, and for how long.
        execution: Execution,
        /// How a person can take part.
        human_in_the_loop: HumanInTheLoop,
        /// Whatever else it declares.
        custom: Object,
    }
}

record! {
    /// Who the agent is.
    Identity {}
    optional {
        /// Its name, for people.
        name: String,
        /// The framework that it is built with.
        r#type: String,
        /// What it does.
        description: String,
        /// Its own version.
        version: String,
        /// Who offers it.
        provider: String,
        /// Where its manual is.
        documentation_url: String,
        /// Free-form details.
        metadata: Object,
    }
}

record! {
    /// How the agent can be reached.
    Transport {}
    optional {
        /// It streams events.
        streaming: bool,
        /// It speaks WebSocket.
        websocket: bool,
        /// It can answer in protobuf.
        http_binary: bool,
        /// It can notify outside a run, on a transport of its own.
        push_notifications: bool,
        /// It can resume a broken stream, on a transport of its own.
        resumable: bool,
    }
}

record! {
    /// How the agent uses tools.
    Tools {}
    optional {
        /// It calls tools.
        supported: bool,
        /// Its own tools, which the application never runs.
        items: Vec<ToolDefinition>,
        /// It makes several calls at once.
        parallel_calls: bool,
        /// It accepts the input's tools.
        client_provided: bool,
    }
}

record! {
    /// What form its answers take.
    Output {}
    optional {
        /// It can answer to a schema.
        structured_output: bool,
        /// The media types that it can produce.
        supported_mime_types: Vec<String>,
    }
}

record! {
    /// How the agent shares and keeps state.
    State {}
    optional {
        /// It sends state snapshots.
        snapshots: bool,
        /// It sends state deltas.
        deltas: bool,
        /// It remembers across threads.
        memory: bool,
        /// It keeps state between runs.
        persistent_state: bool,
    }
}

record! {
    /// How the agent works with others.
    MultiAgent {}
    optional {
        /// It works with other agents.
        supported: bool,
        /// It gives them tasks.
        delegation: bool,
        /// It hands the conversation to them.
        handoffs: bool,
        /// The subagents that it can invoke.
        subagents: Vec<SubagentInfo>,
    }
}

record! {
    /// What the agent shows of its reasoning.
    Reasoning {}
    optional {
        /// It reasons.
        supported: bool,
        /// It streams its reasoning.
        streaming: bool,
        /// It sends encrypted reasoning.
        encrypted: bool,
    }
}

record! {
    /// The media that the agent handles.
    Multimodal {}
    optional {
        /// What it reads.
        input: MediaInput,
        /// What it makes.
        output: MediaOutput,
    }
}

record! {
    /// The media that the agent reads.
    MediaInput {}
    optional {
        /// Pictures.
        image: bool,
        /// Sound.
        audio: bool,
        /// Video.
        video: bool,
        /// PDF documents.
        pdf: bool,
        /// Other files.
        file: bool,
    }
}

record! {
    /// The media that the agent makes. AG-UI 1.0 has no event for them.
    MediaOutput {}
    optional {
        /// Pictures.
        image: bool,
        /// Sound.
        audio: bool,
    }
}

record! {
    /// What the agent runs, and for how long.
    Execution {}
    optional {
        /// It runs code.
        code_execution: bool,
        /// That code runs in a sandbox.
        sandboxed: bool,
        /// The most steps that a run takes.
        max_iterations: u64,
        /// The longest that a run takes, in milliseconds.
        max_execution_time: u64,
    }
}

record! {
    /// How a person can take part.
    HumanInTheLoop {}
    optional {
        /// A person can take part at all.
        supported: bool,
        /// It asks before it acts.
        approvals: bool,
        /// A person can change its plan.
        interventions: bool,
        /// It takes feedback.
        feedback: bool,
        /// It ends runs with interrupts.
        interrupts: bool,
        /// An approval may hold `editedArgs`.
        approve_with_edits: bool,
    }
}

record! {
    /// A subagent that the agent can invoke.
    SubagentInfo {
        /// Its name.
        name: String,
    }
    optional {
        /// What it does.
        description: String,
    }
}
