//! Runs the real binary in a fresh folder, with none of the developer's settings.

use std::fs;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use plane_mcp::demo::{self, Demo, Logged};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpSocket;
use tokio::runtime::Runtime;

/// How long to wait for what must happen. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// A stand-in for Plane, with what a golden case may say under `demo`.
pub fn plane(options: Value) -> Demo {
    RUNTIME
        .block_on(Demo::start(serde_json::from_value(options).unwrap()))
        .unwrap()
}

/// The writes that `plane` received since it was last asked for its requests.
pub fn writes(plane: &Demo) -> Vec<Logged> {
    let mut requests = plane.take_requests();
    requests.retain(|request| request.method != "GET");
    requests
}

/// Waits until `plane` has received a request whose path contains `part`.
pub fn await_request(plane: &Demo, part: &str) {
    let start = Instant::now();
    while !plane
        .take_requests()
        .iter()
        .any(|request| request.path.contains(part))
    {
        assert!(start.elapsed() < PATIENCE, "no request for {part}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A working folder, home and environment.
pub struct Sandbox {
    folder: TempDir,
    env: Vec<(String, String)>,
    /// Bound but not listening: the base URL until a test gives another, so none reaches the cloud.
    _closed_port: TcpSocket,
}

impl Sandbox {
    pub fn new() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}", socket.local_addr().unwrap());
        let sandbox = Self {
            folder: tempfile::tempdir().unwrap(),
            env: Vec::new(),
            _closed_port: socket,
        };
        sandbox.env("PLANE_BASE_URL", url)
    }

    /// A sandbox whose settings lead to `plane`, as its admin.
    pub fn on(plane: &Demo) -> Self {
        Self::new()
            .env("PLANE_BASE_URL", plane.url())
            .env("PLANE_API_KEY", demo::KEY)
            .env("PLANE_WORKSPACE", demo::WORKSPACE)
    }

    pub fn env(mut self, name: &str, value: impl ToString) -> Self {
        self.env.push((name.to_owned(), value.to_string()));
        self
    }

    /// Makes `text` the user's kit, in `kit.yaml`.
    pub fn kit(self, text: &str) -> Self {
        self.write("kit.yaml", text);
        self.env("PLANE_KIT", "kit.yaml")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plane-mcp"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .env_clear();
        // Windows opens no socket without the first, and coverage runs need the second.
        let kept = ["SYSTEMROOT", "LLVM_PROFILE_FILE"];
        command.envs(
            kept.iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        for name in ["HOME", "USERPROFILE", "TMPDIR", "TMP"] {
            command.env(name, self.folder.path());
        }
        for (name, folder) in [
            ("XDG_CONFIG_HOME", "config"),
            ("XDG_CACHE_HOME", "cache"),
            ("XDG_DATA_HOME", "data"),
            ("APPDATA", "config"),
            ("LOCALAPPDATA", "cache"),
        ] {
            command.env(name, self.path(folder));
        }
        command.envs(self.env.iter().cloned());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_stdin(args, "")
    }

    pub fn run_with_stdin(&self, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref()).unwrap();
        file.rewind().unwrap();
        let output = self.command(args).stdin(file).output().unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn spawn(&self, args: &[&str]) -> Process {
        let mut command = self.command(args);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Process {
            stdin: child.stdin.take(),
            stdout: Lines::of(child.stdout.take().unwrap()),
            stderr: Lines::of(child.stderr.take().unwrap()),
            child,
        }
    }

    /// An MCP session over stdio, in the last revision that has `initialize`.
    pub fn session(&self, args: &[&str]) -> Session {
        Session::open(self.spawn(args), "2025-11-25")
    }
}

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// What a successful command printed.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    /// What a command that failed with `code` said. It printed no result.
    #[track_caller]
    pub fn fails(self, code: i32) -> String {
        assert_eq!(self.stdout, "");
        self.exits(code).stderr
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub struct Lines(Receiver<String>);

impl Lines {
    pub fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let mut read = BufReader::new(stream).lines().map_while(Result::ok);
        std::thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Self(lines)
    }

    /// The next line that contains `part`.
    #[track_caller]
    pub fn find(&self, part: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.0.recv_timeout(PATIENCE) {
            if line.contains(part) {
                return line;
            }
            passed.push(line);
        }
        panic!("no line has {part:?}: {passed:#?}");
    }

    /// All that is left, once the stream has ended.
    pub fn rest(&self) -> String {
        self.0.iter().collect::<Vec<_>>().join("\n")
    }
}

/// A running command, killed when dropped.
pub struct Process {
    child: Child,
    stdin: Option<ChildStdin>,
    pub stdout: Lines,
    pub stderr: Lines,
}

impl Process {
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for the exit code, with stdin still open.
    pub fn wait(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    /// Closes stdin, and waits for the exit code.
    pub fn finish(&mut self) -> Option<i32> {
        self.stdin = None;
        self.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The first revision without `initialize`, in which every request carries this as its `_meta`.
pub const MODERN: &str = "2026-07-28";

pub fn modern_meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientInfo": {"name": "suite", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

/// An MCP client on a server's stdin and stdout.
pub struct Session {
    pub process: Process,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
    /// Messages that came while another was awaited.
    pub unread: Vec<Value>,
    is_modern: bool,
    last_id: u64,
}

impl Session {
    pub fn open(process: Process, revision: &str) -> Self {
        let is_modern = revision == MODERN;
        let mut session = Self {
            process,
            greeting: Value::Null,
            unread: Vec::new(),
            is_modern,
            last_id: 0,
        };
        if is_modern {
            session.greeting = session.request("server/discover", json!({}));
        } else {
            let client = json!({"name": "suite", "version": "1"});
            let params =
                json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": client});
            session.greeting = session.request("initialize", params);
            session.send(json!({"method": "notifications/initialized"}));
        }
        session
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(message.to_string().as_bytes());
    }

    pub fn send_line(&mut self, line: &[u8]) {
        let stdin = self.process.stdin.as_mut().unwrap();
        stdin.write_all(&[line, b"\n"].concat()).unwrap();
    }

    /// Sends a request, and returns its id.
    pub fn start(&mut self, method: &str, mut params: Value) -> u64 {
        self.last_id += 1;
        if self.is_modern {
            params["_meta"] = modern_meta();
        }
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    /// The first message whose `field` is `value`.
    #[track_caller]
    pub fn receive(&mut self, field: &str, value: impl Into<Value>) -> Value {
        let value = value.into();
        loop {
            if let Some(index) = self
                .unread
                .iter()
                .position(|message| message[field] == value)
            {
                return self.unread.remove(index);
            }
            let line = self.process.stdout.find("");
            self.unread
                .push(serde_json::from_str(&line).expect("only JSON-RPC on stdout"));
        }
    }

    #[track_caller]
    pub fn result(&mut self, id: u64) -> Value {
        let mut response = self.receive("id", id);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        self.result(id)
    }

    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({}))["tools"].take()).unwrap()
    }

    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, args: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": args}))
    }
}

/// The text of a tool's result, which must be an error or not as `is_error` says.
#[track_caller]
pub fn text_of(result: &Value, is_error: bool) -> &str {
    assert_eq!(result["isError"], is_error, "{result}");
    result["content"][0]["text"].as_str().unwrap()
}

/// Tools made for testing front ends.
pub const FRONT_KIT: &str = include_str!("../data/front.kit.yaml");

/// A Plane on which `plane_count_items` of [`FRONT_KIT`] takes several pages and a while.
pub fn large_plane() -> Demo {
    plane(
        json!({"items": 450, "page_size": 100, "replies": [{"path": "*/work-items/", "delay_ms": 400}]}),
    )
}

/// A Plane that keeps `plane_slow_write` of [`FRONT_KIT`] waiting before its write.
pub fn slow_plane() -> Demo {
    plane(json!({"replies": [{"path": "*/projects/", "delay_ms": 2500, "times": 1}]}))
}
