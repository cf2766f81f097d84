//! Holds the served OpenAPI file to what the routes answer.

use std::collections::BTreeSet;

use arcade_protocol::{Request, TournamentAction, TournamentId};
use serde_json::Value;
use sqlx::Executor;

use super::{busy_server, duel, get, list_everybody, named};
use crate::support::*;

struct Contract {
    file: Value,
    /// Each path and status that an answer has been checked against.
    seen: BTreeSet<(String, String)>,
}

impl Contract {
    fn resolve<'a>(&'a self, item: &'a Value) -> &'a Value {
        item["$ref"].as_str().map_or(item, |link| self.file.pointer(&link[1..]).unwrap())
    }

    fn paths(&self) -> Vec<String> {
        // The stream has no end, and a test of its own.
        let paths = self.file["paths"].as_object().unwrap().keys().cloned();
        paths.filter(|path| !path.ends_with("/events")).collect()
    }

    fn parameters(&self, path: &str) -> Vec<Value> {
        let listed = self.file["paths"][path]["get"]["parameters"].as_array();
        listed.into_iter().flatten().map(|item| self.resolve(item).clone()).collect()
    }

    /// `path` with its examples filled in, and `value` for `parameter`.
    fn url(&self, path: &str, parameter: &Value, value: &Value) -> String {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.parameters(path).iter().fold(path.to_owned(), |url, each| {
            let (name, is_chosen) = (text(&each["name"]), each == parameter);
            let value = text(if is_chosen { value } else { &each["example"] });
            match each["in"].as_str() {
                Some("path") => url.replace(&format!("{{{name}}}"), &value),
                _ if is_chosen => format!("{url}?{name}={value}"),
                _ => url,
            }
        })
    }

    /// Asks for `url`, checks the answer against what is promised for `path`, and gives its status.
    async fn check(&mut self, server: &TestServer, path: &str, url: &str) -> u16 {
        let answer = get(server, url).await;
        let status = answer.status().to_string();
        let promised = self.resolve(&self.file["paths"][path]["get"]["responses"][&status]);
        let content = &promised["content"][answer.header("content-type")];
        assert!(content.is_object(), "{url}: {status} of this type is not described");
        if let Some(schema) = content.get("schema") {
            let mut schema = schema.clone();
            schema["components"] = self.file["components"].clone();
            let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
            compiler.enable_format_assertions();
            compiler.add_resource("urn:answer", schema).unwrap();
            let index = compiler.compile("urn:answer", &mut schemas).unwrap();
            schemas.validate(&answer.json(), index).unwrap_or_else(|why| panic!("{url}: {why:#}"));
        }
        self.seen.insert((path.to_owned(), status));
        answer.status()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_described_answer_is_given_and_fits_its_schema() {
    let mut server = busy_server().await;
    duel(&server, ["Ada", "Bo"], true).await;
    server.shelf(1).await;
    super::teams::add(&mut server, &[(&["Ed", "Flo"], 5, true), (&["Ed", "Gus"], 9, false)]).await;
    let _live = super::live_match(&server, "Ada").await;
    let tournament = |args: &[&str]| {
        succeeds(crate::admin::admin(server.folder.path(), &["tournament"]).args(args))
    };
    tournament(&["open", "Cup"]);
    for (key, name) in [(1, "Ada"), (2, "Bo"), (3, "Cy")] {
        let check_in = Request::Tournament(TournamentId(1), TournamentAction::CheckIn);
        soon(named(&server, key, name).ask(check_in)).await.unwrap();
    }
    tournament(&["start", "1"]);
    let mut database = server.database().await;
    list_everybody(&server).await;
    database.execute("DELETE FROM replays WHERE run_id = 2").await.unwrap();
    let mut file = get(&server, "/api/v1/openapi.json").await.json();
    // The file lets later releases add fields, but this release must describe all of its own.
    for schema in file["components"]["schemas"].as_object_mut().unwrap().values_mut() {
        schema["additionalProperties"] = false.into();
    }
    let mut contract = Contract { file, seen: BTreeSet::new() };

    for path in contract.paths() {
        let plain = contract.url(&path, &Value::Null, &Value::Null);
        assert_eq!(contract.check(&server, &path, &plain).await, 200, "{plain}");
        for parameter in contract.parameters(&path) {
            let schema = contract.resolve(&parameter["schema"]).clone();
            let choices = schema["enum"].as_array().into_iter().flatten();
            let good = choices.chain([&parameter["example"]]);
            let mut cases: Vec<(Value, u16)> = good.map(|value| (value.clone(), 200)).collect();
            for (bound, beyond) in [("minimum", -1), ("maximum", 1)] {
                if let Some(bound) = schema[bound].as_i64() {
                    cases.extend([(bound.into(), 200), ((bound + beyond).into(), 400)]);
                }
            }
            let is_free_text = schema["type"] == "string"
                && schema["enum"].is_null()
                && schema["format"].is_null();
            cases.push(("nonsense".into(), if is_free_text { 404 } else { 400 }));
            if parameter["name"] == "id" {
                cases.push((999.into(), 404));
            } else if path.ends_with("/daily") && parameter["name"] == "date" {
                cases.push(("2999-01-01".into(), 404));
            }
            for (value, status) in cases {
                let url = contract.url(&path, &parameter, &value);
                assert_eq!(contract.check(&server, &path, &url).await, status, "{url}");
            }
        }
    }
    let tables = "DROP TABLE bests; DROP TABLE replays; DROP TABLE ratings; DROP TABLE match_replays; DROP TABLE entrants";
    database.execute(tables).await.unwrap();
    for path in contract.paths() {
        contract.check(&server, &path, &contract.url(&path, &Value::Null, &Value::Null)).await;
    }

    let private = TestServer::with(|config| config.password = "sesame".parse().ok()).await;
    for path in contract.paths() {
        contract.check(&private, &path, &contract.url(&path, &Value::Null, &Value::Null)).await;
    }

    for path in contract.paths() {
        let statuses = contract.file["paths"][&path]["get"]["responses"].as_object().unwrap();
        // The limit on requests is tested with the other limits.
        for status in statuses.keys().filter(|&status| status != "429") {
            assert!(contract.seen.contains(&(path.clone(), status.clone())), "{path} {status}");
        }
    }
}
