//! The CPU time and peak memory of a child process.

use std::io;
use std::process::{Child, Command, Stdio};

use countersign::BoxError;

#[derive(Clone, Copy)]
pub(crate) struct Usage {
    /// User and system time together.
    pub(crate) seconds: f64,
    pub(crate) megabytes: f64,
}

impl Usage {
    const NONE_YET: Self = Self { seconds: f64::INFINITY, megabytes: f64::INFINITY };

    pub(crate) fn of(command: &mut Command) -> Result<Self, BoxError> {
        match Self::at_exit(command.stdout(Stdio::null()).spawn()?)? {
            (0, usage) => Ok(usage),
            _ => Err(format!("{command:?} failed").into()),
        }
    }

    #[allow(unsafe_code, reason = "std does not give a child's resource usage")]
    pub(crate) fn at_exit(child: Child) -> io::Result<(i32, Self)> {
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are valid for the call.
        let (waited, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(child.id().cast_signed(), &mut status, 0, &mut usage), usage)
        };
        if waited < 0 {
            return Err(io::Error::last_os_error());
        }
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
        let seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
        Ok((status, Self { seconds, megabytes: usage.ru_maxrss as f64 * unit / 1e6 }))
    }

    /// The commands take turns, so that other load weighs on all alike.
    pub(crate) fn least<const N: usize>(
        rounds: usize,
        mut commands: [Command; N],
    ) -> Result<[Self; N], BoxError> {
        let mut least = [Self::NONE_YET; N];
        for _ in 0..rounds {
            for (command, least) in commands.iter_mut().zip(&mut least) {
                least.keep_least(Self::of(command)?);
            }
        }
        Ok(least)
    }

    fn keep_least(&mut self, other: Self) {
        self.seconds = self.seconds.min(other.seconds);
        self.megabytes = self.megabytes.min(other.megabytes);
    }
}
