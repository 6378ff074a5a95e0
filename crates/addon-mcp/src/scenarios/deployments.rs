//! Operations that read the deployment ledger.

use schemars::JsonSchema;
use serde::Deserialize;
use story_report::{Reply, Result};
use storybook_mcp::ToolSpec;
use validator::Validate;

use super::{
    Desk,
    operation::{Operation, Paging, unpaged},
};

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetStatus {
    ledger_path: Option<String>,
}

impl Operation for GetStatus {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_deployment_status",
            "Deployment status",
            "The last two recorded deployments of each environment.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let ledger = self.ledger_path;
        desk.scenarios
            .blocking(move |scenarios| {
                scenarios.deployment_status(ledger.as_deref(), unpaged(budget))
            })
            .await
    }
}

#[derive(Deserialize, JsonSchema, Validate)]
#[serde(rename_all = "camelCase")]
pub(super) struct GetDrift {
    env_a: String,
    env_b: String,
    ledger_path: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Operation for GetDrift {
    fn spec() -> ToolSpec {
        ToolSpec::new(
            "get_environment_drift",
            "Environment drift",
            "How the scenarios deployed to two environments differ.",
        )
    }

    async fn answer(self, desk: &Desk, budget: Option<usize>) -> Result<Reply> {
        let Self { env_a, env_b, ledger_path, paging } = self;
        let page = paging.within(budget);
        desk.scenarios
            .blocking(move |scenarios| {
                scenarios.environment_drift(ledger_path.as_deref(), &env_a, &env_b, page)
            })
            .await
    }
}
