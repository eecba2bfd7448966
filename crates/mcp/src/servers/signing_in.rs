//! Signing in to a server, and out of it.

use std::fmt;
use std::sync::Arc;

use crate::oauth::{Account, Flow};
use crate::{Report, ServerState, ServerStatus, Servers, lock};

/// A sign-in that waits for the person. Show them its [`url`](Self::url), and then
/// [`finish`](Self::finish) it with the [`redirect`](Self::redirect) or with what they paste.
/// Dropping it gives up.
pub struct SignIn<'a> {
    servers: &'a Servers,
    name: String,
    flow: Flow,
}

impl Servers {
    /// Begins to sign in to a server with OAuth. It opens no browser. The tokens will be kept beside
    /// the [key](crate::Config::key_file), for this server's URL alone, and refreshed as needed.
    ///
    /// ```no_run
    /// # async fn example(servers: countersign_mcp::Servers) -> Result<(), countersign::BoxError> {
    /// let sign_in = servers.sign_in("tracker").await?;
    /// println!("Open {}", sign_in.url());
    /// sign_in.finish(&sign_in.redirect().await?).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// The server does not offer a sign-in that can be used.
    pub async fn sign_in(&self, name: &str) -> Result<SignIn<'_>, Report> {
        let flow =
            Flow::begin(self.account(name)?).await.map_err(|why| not_signed_in(name, why))?;
        Ok(SignIn { servers: self, name: name.to_owned(), flow })
    }

    /// Deletes a server's tokens, asks their issuer to revoke them, and starts the server again
    /// without them. It gives `false` if nobody was signed in.
    pub async fn sign_out(&self, name: &str) -> Result<bool, Report> {
        let signed_out = self.account(name)?.sign_out().await;
        let had_tokens =
            signed_out.map_err(|why| Report::new(name, format!("was not signed out of: {why}")))?;
        if had_tokens {
            // If it does not start, its status says so.
            let _ = self.restart(name).await;
        }
        Ok(had_tokens)
    }

    fn account(&self, name: &str) -> Result<Arc<Account>, Report> {
        let roster = lock(&self.roster);
        let member = roster.find(name).ok_or_else(|| Report::new(name, "does not exist".into()))?;
        member.described.clone()?;
        member.server.as_ref().and_then(|server| server.account.clone()).ok_or_else(|| {
            let problem = r#"has no sign-in: that needs a "url", no "Authorization" header, and "oauth" not false"#;
            Report::new(name, problem.into())
        })
    }
}

impl SignIn<'_> {
    /// The page on which the person signs in. It is `https`, or on this machine like its server.
    pub fn url(&self) -> &str {
        self.flow.url.as_str()
    }

    /// Waits, with no time limit, until a browser on this machine comes back from that page, and
    /// gives the address that it came to.
    pub async fn redirect(&self) -> Result<String, Report> {
        self.flow.arrival().await.map(String::from).map_err(|why| not_signed_in(&self.name, why))
    }

    /// Gets and keeps the tokens, and starts the server again with them. `answer` is the address at
    /// which the browser ended, even if it could not load that, or only the code in it.
    ///
    /// # Errors
    /// The sign-in was refused, or the server does not start with it.
    pub async fn finish(&self, answer: &str) -> Result<ServerStatus, Report> {
        self.flow.finish(answer).await.map_err(|why| not_signed_in(&self.name, why))?;
        let status = self.servers.restart(&self.name).await?;
        match status.state {
            ServerState::NeedsSignIn { .. } => {
                let problem =
                    r#"refuses the token of that sign-in; check the account, and any "scopes""#;
                Err(Report::new(&self.name, problem.into()))
            }
            _ => Ok(status),
        }
    }
}

impl fmt::Debug for SignIn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignIn").field("server", &self.name).finish_non_exhaustive()
    }
}

fn not_signed_in(server: &str, why: String) -> Report {
    Report::new(server, format!("was not signed in to: {why}"))
}
