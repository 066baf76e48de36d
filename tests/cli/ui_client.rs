//! A workbench on a free port of the loopback, and calls to it as its page makes them.

use crate::desk::Desk;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub struct Ui {
    pub process: Child,
    pub address: String,
    /// As `?token=…`.
    pub query: String,
    agent: ureq::Agent,
}

impl Ui {
    pub fn start(desk: &Desk, opens: &str) -> Ui {
        let mut command = desk.command(&format!("ui {opens} --port 0 --json"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let printed: Value = serde_json::from_str(&line).unwrap();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let address: String = printed["address"].as_str().expect(&line).into();
        let query =
            printed["url"].as_str().unwrap().strip_prefix(&format!("http://{address}/")).unwrap().into();
        Ui { process, address, query, agent }
    }

    pub fn get(&self, path: &str) -> ureq::http::Response<ureq::Body> {
        self.agent.get(format!("http://{}{path}{}", self.address, self.query)).call().unwrap()
    }

    fn post(&self, name: &str, question: &Value) -> Value {
        let request = self
            .agent
            .post(format!("http://{}/api/{name}{}", self.address, self.query))
            .content_type("application/json");
        let text = request.send(question.to_string()).unwrap().body_mut().read_to_string().unwrap();
        serde_json::from_str(&text).expect(&text)
    }

    /// Makes a call, and does not wait for its answer.
    pub fn send(&self, name: &str, question: &str) -> TcpStream {
        let (mut stream, address, length) =
            (TcpStream::connect(&self.address).unwrap(), &self.address, question.len());
        let head = format!(
            "POST /api/{name}{} HTTP/1.1\r\nhost: {address}\r\ncontent-type: application/json\r\ncontent-length: {length}",
            self.query
        );
        stream.write_all(format!("{head}\r\n\r\n{question}").as_bytes()).unwrap();
        stream
    }

    #[track_caller]
    pub fn ok(&self, name: &str, question: Value) -> Value {
        let mut answer = self.post(name, &question);
        assert_eq!(answer["ok"], true, "{name} {question}: {answer}");
        answer["answer"].take()
    }

    /// The first error of a call that must be refused.
    #[track_caller]
    pub fn error(&self, name: &str, question: Value) -> Value {
        let mut answer = self.post(name, &question);
        assert_eq!(answer["ok"], false, "{name} {question}: {answer}");
        answer["errors"][0].take()
    }

    pub fn run(&self, scenario: &str, settings: &str) -> Value {
        self.ok("run/start", json!({ "scenario": scenario, "seed": 1, "settings": settings }))
    }

    /// Takes in all of a run, and gives what the last answer says about it.
    pub fn finish(&self, run: &Value) -> Value {
        let mut frame = json!(0);
        loop {
            let mut answer = self.ok("run/frames", json!({ "run": run, "frame": frame }));
            if answer["about"]["is_complete"] == true {
                return answer["about"].take();
            }
            frame = answer["frames"].take();
        }
    }

    pub fn digest(&self, run: &Value) -> Value {
        self.finish(run)["result"]["digest"].take()
    }

    pub fn change(&self, run: &Value, frame: usize, seats: &[usize], change: Value) {
        self.ok("run/change", json!({ "run": run, "frame": frame, "seats": seats, "change": change }));
    }
}

impl Drop for Ui {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Asks until there is an answer. The bound is only there to end a test that would hang.
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let tries = (0..12_000).find_map(|_| {
        ask().or_else(|| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            None
        })
    });
    tries.expect("it never happened")
}

pub fn param(name: &str, value: impl ToString) -> Value {
    json!({ "param": { "name": name, "value": value.to_string() } })
}
