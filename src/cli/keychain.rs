//! The system's keychain: Keychain on macOS, Credential Manager on Windows, the Secret Service elsewhere.

pub use system::{forget, read, store};

const SERVICE: &str = env!("CARGO_PKG_NAME");

#[cfg(any(target_os = "macos", windows))]
mod system {
    use anyhow::Result;
    #[cfg(target_os = "macos")]
    use apple_native_keyring_store::keychain::Store;
    use keyring_core::api::CredentialStoreApi;
    use keyring_core::{Entry, Error};
    #[cfg(windows)]
    use windows_native_keyring_store::Store;

    use super::SERVICE;

    pub fn store(account: &str, secret: &str) -> Result<()> {
        Ok(entry(account)?.set_password(secret)?)
    }

    pub fn read(account: &str) -> Result<String> {
        Ok(entry(account)?.get_password()?)
    }

    pub fn forget(account: &str) -> Result<()> {
        match entry(account)?.delete_credential() {
            Err(Error::NoEntry) => Ok(()),
            deleted => Ok(deleted?),
        }
    }

    fn entry(account: &str) -> Result<Entry> {
        Ok(Store::new()?.build(SERVICE, account, None)?)
    }
}

/// Through libsecret's `secret-tool`, which spares every build and start a D-Bus client.
#[cfg(not(any(target_os = "macos", windows)))]
mod system {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use anyhow::{Context, Result, ensure};

    use super::SERVICE;

    pub fn store(account: &str, secret: &str) -> Result<()> {
        let label = format!("--label={SERVICE} {account}");
        secret_tool(&["store", &label], account, secret).map(drop)
    }

    pub fn read(account: &str) -> Result<String> {
        let secret = secret_tool(&["lookup"], account, "")?;
        ensure!(!secret.is_empty(), "it is locked, or has no such key");
        Ok(secret)
    }

    pub fn forget(account: &str) -> Result<()> {
        secret_tool(&["clear"], account, "").map(drop)
    }

    /// What the tool printed. When no entry matches it exits 1 without a message, which gives "".
    fn secret_tool(action: &[&str], account: &str, input: &str) -> Result<String> {
        let (reader, mut writer) = std::io::pipe()?;
        writer.write_all(input.as_bytes())?;
        drop(writer);
        let output = Command::new("secret-tool")
            .args(action)
            .args(["--", "service", SERVICE, "username", account])
            .stdin(Stdio::from(reader))
            .output()
            .context("cannot run secret-tool")?;
        let message = String::from_utf8_lossy(&output.stderr);
        let found_nothing = input.is_empty() && message.is_empty();
        ensure!(
            output.status.success() || found_nothing,
            "{}",
            message.trim()
        );
        Ok(String::from_utf8(output.stdout)?)
    }
}
