//! A glance may end at any moment of a run, depending on the machine.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rosenblatt_playground::{Reply, limits, run};
use serde_json::{Value, json};

/// The reply to a glance whose time is up after so many looks at the clock.
fn glance(experiment: &Value, looks: usize) -> Value {
    let request =
        json!({ "current": experiment, "pinned": experiment, "lang": "en", "glance": true });
    let taken = AtomicUsize::new(0);
    let in_time = |limit| limit > limits::GLANCE || taken.fetch_add(1, Relaxed) < looks;
    match run(request.to_string().as_bytes(), &in_time) {
        Ok(Reply::Json(reply)) => reply,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_glance_that_is_cut_short_is_unfinished_and_never_wrong() {
    let settings = [
        json!({}),
        json!({ "multiclass": "top" }),
        json!({ "kernel": "gauss" }),
        json!({ "method": "mse" }),
        json!({ "method": "ho-kashyap" }),
        json!({ "method": "soft-margin" }),
    ];
    for data in ["xor", "three"] {
        for settings in &settings {
            let experiment = json!({ "data": data, "settings": settings });
            let whole = glance(&experiment, usize::MAX);
            for looks in [0, 1, 3, 9, 27] {
                let (reply, case) = (glance(&experiment, looks), format!("{experiment}, {looks}"));
                assert_eq!([reply.get("error"), reply["pinned"].get("error")], [None; 2], "{case}");
                if reply["unfinished"] == false {
                    assert_eq!(reply["pinned"], whole["pinned"], "{case}");
                    assert_eq!(reply["current"], whole["current"], "{case}");
                }
                let verdict = &reply["finding"]["separable"];
                assert!(verdict.is_null() || *verdict == whole["finding"]["separable"], "{case}");
            }
        }
    }
}
