//! One server's tokens, in a file that only its owner can read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use countersign_io::private;
use fs4::{FileExt, TryLockError};
use oauth2::TokenResponse;
use rmcp::transport::auth::{AuthorizationMetadata, StoredCredentials};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use url::Url;

use crate::config::OAuthSettings;

const FOLDER: &str = "mcp-tokens";
/// A token is refreshed this long before its end, or at half its life if that is later.
const MARGIN: Duration = Duration::from_secs(60);
const BETWEEN_TRIES: Duration = Duration::from_millis(20);
/// Longer than a refresh can take.
const LOCK_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Saved {
    pub(super) tokens: Option<Tokens>,
    /// What the server has asked for since the last sign-in.
    pub(super) wanted_scopes: BTreeSet<String>,
}

/// What a sign-in gave, and all that is needed to refresh it.
#[derive(Serialize, Deserialize)]
pub(super) struct Tokens {
    pub(super) credentials: StoredCredentials,
    pub(super) metadata: AuthorizationMetadata,
    /// The server's own name for itself.
    pub(super) resource: String,
    pub(super) challenge: Option<String>,
    /// Only that of a client which registered itself. Any other stays in the entry.
    pub(super) client_secret: Option<String>,
}

impl Tokens {
    pub(super) fn access(&self) -> Option<&str> {
        Some(self.credentials.token_response.as_ref()?.access_token().secret())
    }

    pub(super) fn refresh(&self) -> Option<&str> {
        Some(self.credentials.token_response.as_ref()?.refresh_token()?.secret())
    }

    pub(super) fn is_fresh(&self) -> bool {
        let life = self.credentials.token_response.as_ref().and_then(TokenResponse::expires_in);
        life.zip(self.credentials.token_received_at).is_none_or(|(life, received)| {
            let now = UNIX_EPOCH.elapsed().unwrap_or_default();
            now.saturating_sub(Duration::from_secs(received)) < life - MARGIN.min(life / 2)
        })
    }
}

pub(super) struct Store {
    file: PathBuf,
}

/// The right to change the file. Other processes wait until it is dropped.
pub(super) struct Locked<'a> {
    store: &'a Store,
    _lock: File,
}

impl Store {
    /// The file goes by the whole URL and the client, so no other server is ever sent its tokens.
    pub(super) fn new(home: &Path, url: &Url, oauth: &OAuthSettings) -> Self {
        let owner = json!([url.as_str(), oauth.client_id, oauth.is_unattended]).to_string();
        Self { file: home.join(FOLDER).join(format!("{:x}.json", Sha256::digest(owner))) }
    }

    pub(super) fn read(&self) -> Result<Saved, String> {
        match fs::read(&self.file) {
            // A damaged file is as good as none: signing in replaces it.
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).unwrap_or_default()),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Saved::default())
            }
            Err(error) => Err(self.problem(error)),
        }
    }

    pub(super) async fn lock(&self) -> Result<Locked<'_>, String> {
        let open = || {
            private::make_folder(self.folder())?;
            private::file().create(true).truncate(false).open(self.file.with_extension("lock"))
        };
        let (lock, began) = (open().map_err(|error| self.problem(error))?, Instant::now());
        loop {
            match FileExt::try_lock(&lock) {
                Ok(()) => return Ok(Locked { store: self, _lock: lock }),
                Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_PATIENCE => {
                    tokio::time::sleep(BETWEEN_TRIES).await;
                }
                Err(error) => return Err(self.problem(error.into())),
            }
        }
    }

    fn folder(&self) -> &Path {
        self.file.parent().expect("the file was joined to a folder")
    }

    fn problem(&self, error: io::Error) -> String {
        format!("its tokens cannot be kept in {}: {error}", self.folder().display())
    }
}

impl Locked<'_> {
    /// A reader sees the old file or the new one, whole.
    pub(super) fn write(&self, saved: &Saved) -> Result<(), String> {
        let write = || {
            // Only its owner can read a temporary file.
            let mut new = NamedTempFile::new_in(self.store.folder())?;
            new.write_all(&serde_json::to_vec(saved)?)?;
            new.as_file().sync_all()?;
            new.persist(&self.store.file).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(|error| self.store.problem(error))
    }

    pub(super) fn remove(self) -> Result<(), String> {
        match fs::remove_file(&self.store.file) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(self.store.problem(error)),
            _ => Ok(()),
        }
    }
}
