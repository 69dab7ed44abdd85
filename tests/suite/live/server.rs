//! The built binary as an MCP server on stdio, confined to a test's projects.

use serde_json::Value;

use super::plane::Project;
use crate::harness::{Sandbox, Session, text_of};

pub struct Server {
    session: Session,
    pub sandbox: Sandbox,
}

impl Server {
    pub fn start(projects: &[&Project]) -> Self {
        Self::with(projects, &[])
    }

    /// The same, with some settings replaced.
    pub fn with(projects: &[&Project], settings: &[(&str, &str)]) -> Self {
        let plane = &projects[0].plane;
        let allowed: Vec<_> = projects.iter().map(|one| one.identifier.as_str()).collect();
        let mut sandbox = Sandbox::new()
            .env("PLANE_BASE_URL", &plane.url)
            .env("PLANE_WORKSPACE", &plane.workspace)
            .env("PLANE_API_KEY", &plane.key)
            .env("PLANE_PROJECTS", allowed.join(","));
        for (name, value) in settings {
            sandbox = sandbox.env(name, value);
        }
        Self {
            session: sandbox.session(&[]),
            sandbox,
        }
    }

    /// A tool's whole result.
    pub fn call(&mut self, tool: &str, args: Value) -> Value {
        let result = self.session.call(tool, args.clone());
        // The test runner shows this when the test fails.
        println!("{tool} {args}\n{}", result["content"][0]["text"]);
        result
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, args: Value) -> String {
        text_of(&self.call(tool, args), false).trim_end().to_owned()
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn error(&mut self, tool: &str, args: Value) -> String {
        text_of(&self.call(tool, args), true).to_owned()
    }

    #[track_caller]
    pub fn search(&mut self, args: Value) -> String {
        self.ok("plane_search_issues", args)
    }

    #[track_caller]
    pub fn update(&mut self, args: Value) -> String {
        self.ok("plane_update_issue", args)
    }
}
