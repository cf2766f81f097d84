//! Checks a page in Chromium with axe-core.

use serde_json::json;

use super::chromium::Chromium;

const SCRIPT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/browser/node_modules/axe-core/axe.min.js");
/// A line for each element that breaks a rule. Preloading would add requests of axe's own.
const FINDINGS: &str = "axe.run({ preload: false }).then(({ violations }) =>
    violations.flatMap(rule => rule.nodes.map(node =>
        `${node.impact} ${rule.id} at ${node.target}: ${node.failureSummary}`)))";

impl Chromium {
    /// Fails if axe-core finds anything, however minor, in the page as it is now.
    pub(crate) async fn assert_accessible(&mut self) {
        let script = std::fs::read_to_string(SCRIPT)
            .unwrap_or_else(|error| panic!("{SCRIPT}: {error}. Run `npm ci --prefix browser`."));
        self.evaluate(&format!("{script}; null")).await;
        let page = self.evaluate("`${location} at ${innerWidth}x${innerHeight}`").await;
        let findings = self.evaluate(FINDINGS).await;
        assert!(findings == json!([]), "axe-core on {page}: {findings:#}");
    }
}

#[tokio::test]
#[ignore = "needs Chromium"]
#[should_panic = "document-title"]
async fn a_page_with_no_title_fails() {
    Chromium::start().await.assert_accessible().await;
}
