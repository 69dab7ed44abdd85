//! The store on a Redis or Valkey server.

use std::time::Duration;

use futures_util::StreamExt;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisResult, cmd};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Mutex;
use tokio::time::{sleep, timeout};

use super::StoreError;

/// Starts every key, since the server may well be Plane's own. The number is the layout's version.
const PREFIX: &str = "plane-mcp:1:";
const CHANNEL: &str = "plane-mcp:1:broadcast";
const TIMEOUT: Duration = Duration::from_secs(5);
const RECONNECT_PAUSE: Duration = Duration::from_secs(1);
/// A subscription is silent, so only a ping shows that its connection is lost.
const PING_INTERVAL: Duration = Duration::from_secs(20);

/// Finding the new value already there counts as success, so that the script can be sent twice.
const SWAP: &str = "
    local found = redis.call('GET', KEYS[1]) or ''
    if found ~= ARGV[1] and found ~= ARGV[2] then return 0 end
    redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3])
    return 1";
const ADD: &str = "
    redis.call('SET', KEYS[1], 0, 'NX', 'EX', ARGV[2])
    local count = math.max(0, redis.call('GET', KEYS[1]) + ARGV[1])
    redis.call('SET', KEYS[1], count, 'KEEPTTL')
    return count";
/// A log is a set sorted by time, of `NUMBER ENTRY`. If the script is sent twice, it finds the first's entry.
const APPEND: &str = "
    for _, found in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], ARGV[2], ARGV[2])) do
        local number, entry = string.match(found, '^(%d+) (.*)')
        if entry == ARGV[3] then return tonumber(number) end
    end
    local number = redis.call('INCR', KEYS[2])
    redis.call('ZADD', KEYS[1], ARGV[2], string.format('%d ', number) .. ARGV[3])
    redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[2] - ARGV[1] * 1e6)
    redis.call('EXPIRE', KEYS[1], ARGV[1])
    return number";

pub(super) struct Redis {
    client: Client,
    connection: Mutex<Option<MultiplexedConnection>>,
}

fn script(source: &str, keys: &[&str]) -> Cmd {
    let mut command = cmd("EVAL");
    let keys: Vec<_> = keys.iter().map(|key| format!("{PREFIX}{key}")).collect();
    command.arg(source).arg(keys.len()).arg(keys);
    command
}

impl Redis {
    pub fn new(url: &SecretString) -> Result<Self, StoreError> {
        // The cause is dropped because it may quote the URL.
        let client = Client::open(url.expose_secret()).map_err(|_| {
            StoreError::new("its URL should look like redis://:PASSWORD@HOST:6379/0")
        })?;
        let connection = Mutex::default();
        Ok(Self { client, connection })
    }

    async fn connect(&self) -> RedisResult<MultiplexedConnection> {
        let mut slot = self.connection.lock().await;
        if let Some(connection) = &*slot {
            return Ok(connection.clone());
        }
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        let connecting = self
            .client
            .get_multiplexed_async_connection_with_config(&config);
        Ok(slot.insert(connecting.await?).clone())
    }

    /// Tries twice, since a connection that the server closed while idle fails its next command.
    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        let attempt = async || command.query_async(&mut self.connect().await?).await;
        let attempts = async {
            if let Ok(value) = attempt().await {
                return Ok(value);
            }
            self.connection.lock().await.take();
            attempt().await.map_err(StoreError::new)
        };
        timeout(TIMEOUT, attempts).await.unwrap_or_else(|_| {
            // Whoever holds the lock is already making a new connection.
            if let Ok(mut slot) = self.connection.try_lock() {
                slot.take();
            }
            Err(StoreError::new("Redis did not answer in time"))
        })
    }

    pub async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.run(cmd("GET").arg(format!("{PREFIX}{key}"))).await
    }

    pub async fn swap(
        &self,
        key: &str,
        expected: &str,
        value: String,
        lifetime: Duration,
    ) -> Result<bool, StoreError> {
        let arguments = (expected, value, lifetime.as_secs());
        self.run(script(SWAP, &[key]).arg(arguments)).await
    }

    pub async fn remove(&self, key: &str) -> Result<(), StoreError> {
        self.run(cmd("DEL").arg(format!("{PREFIX}{key}"))).await
    }

    pub async fn add(&self, key: &str, amount: i64, window: Duration) -> Result<i64, StoreError> {
        self.run(script(ADD, &[key]).arg((amount, window.as_secs())))
            .await
    }

    pub async fn append(
        &self,
        key: &str,
        at: i64,
        entry: String,
        lifetime: Duration,
    ) -> Result<u64, StoreError> {
        let arguments = (lifetime.as_secs(), at, entry);
        self.run(script(APPEND, &[key, "last-number"]).arg(arguments))
            .await
    }

    pub async fn since(&self, key: &str, time: i64) -> Result<Vec<(u64, String)>, StoreError> {
        let range = (format!("{PREFIX}{key}"), time, "+inf");
        let members: Vec<String> = self.run(cmd("ZRANGEBYSCORE").arg(range)).await?;
        let split = |member: String| {
            let (number, entry) = member.split_once(' ')?;
            Some((number.parse().ok()?, entry.to_owned()))
        };
        let mut entries: Vec<_> = members.into_iter().filter_map(split).collect();
        entries.sort();
        Ok(entries)
    }

    pub async fn broadcast(&self, message: String) -> Result<(), StoreError> {
        self.run(cmd("PUBLISH").arg(CHANNEL).arg(message)).await
    }

    pub async fn listen(&self, hear: impl Fn(&str)) {
        let mut was_up = true;
        loop {
            let subscribing = async {
                let mut subscription = self.client.get_async_pubsub().await?;
                subscription.subscribe(CHANNEL).await?;
                RedisResult::Ok(subscription.split())
            };
            let subscribed = timeout(TIMEOUT, subscribing).await.map_err(StoreError::new);
            match subscribed.and_then(|result| result.map_err(StoreError::new)) {
                Ok((mut commands, mut messages)) => {
                    was_up = true;
                    tracing::info!("Connected to Redis");
                    loop {
                        match timeout(PING_INTERVAL, messages.next()).await {
                            Ok(Some(message)) => {
                                hear(&String::from_utf8_lossy(message.get_payload_bytes()))
                            }
                            Err(_)
                                if matches!(
                                    timeout(TIMEOUT, commands.ping()).await,
                                    Ok(Ok(()))
                                ) => {}
                            _ => break,
                        }
                    }
                }
                Err(error) if std::mem::take(&mut was_up) => tracing::warn!("{error}"),
                Err(_) => {}
            }
            sleep(RECONNECT_PAUSE).await;
        }
    }
}
