//! A server and the processes that it starts, as a group of their own.
//!
//! The terminal sends Ctrl-C to our group alone, so stopping a reply does not end a server.

pub(super) use platform::Group;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};
    use tokio::process::{Child, Command};

    /// Waits for its input to close, which the system sees to however we end, and then ends its
    /// group. Unlike Linux's parent-death signal, this reaches the server behind `npx` too.
    const WATCHDOG: &str =
        "trap '' HUP INT TERM; read -r _; kill -s TERM 0; sleep 1; kill -s KILL 0";

    /// Dropping it ends the group.
    pub(crate) struct Group {
        id: Option<Pid>,
        /// As a member, it also keeps the group's id from being given to another.
        watchdog: Option<Child>,
    }

    impl Group {
        pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let leader = command.process_group(0).spawn()?;
            let id = leader.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
            // A system with no shell does without.
            let watchdog = id.and_then(|id| watch(id).ok());
            Ok((leader, Self { id, watchdog }))
        }

        pub(crate) fn terminate(&self) {
            self.signal(Signal::TERM);
        }

        pub(crate) async fn kill(&mut self) {
            self.signal(Signal::KILL);
            self.id = None;
            if let Some(watchdog) = &mut self.watchdog {
                let _ = watchdog.wait().await;
            }
        }

        fn signal(&self, signal: Signal) {
            // It fails only when nobody is left.
            let _ = self.id.map(|id| kill_process_group(id, signal));
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            if self.watchdog.is_none() {
                self.signal(Signal::KILL);
            }
        }
    }

    fn watch(group: Pid) -> io::Result<Child> {
        Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "countersign-mcp-watchdog"])
            .process_group(group.as_raw_pid())
            .current_dir("/")
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    }
}

#[cfg(windows)]
mod platform {
    use std::io;

    use tokio::process::{Child, Command};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// Only the server itself can be ended here. What it started sees its input close.
    pub(crate) struct Group;

    impl Group {
        pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            Ok((command.creation_flags(CREATE_NEW_PROCESS_GROUP).kill_on_drop(true).spawn()?, Self))
        }

        pub(crate) fn terminate(&self) {}

        pub(crate) async fn kill(&mut self) {}
    }
}
