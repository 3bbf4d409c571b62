//! Reasonix as an installed program.

use super::config::{is_in_use, link_out_of_project, read};
use super::{Reasonix, instructions, names, permissions};
use crate::hosts::client::Client;
use crate::hosts::{Server, Settings};
use crate::machine::Machine;
use crate::model::Finding;

impl Client for Reasonix {
    fn program(&self) -> &'static str {
        "reasonix"
    }

    fn package(&self) -> &'static str {
        "reasonix"
    }

    fn read_settings(&self, machine: &Machine) -> Settings {
        read(machine)
    }

    fn check_settings(&self, machine: &Machine) -> Vec<Finding> {
        if !is_in_use(machine) {
            return Vec::new();
        }
        let mut findings = Vec::from_iter(link_out_of_project(machine));
        findings.extend(permissions::check(&read(machine)));
        findings.extend(instructions::check(machine));
        findings
    }

    fn server_prefix(&self, server: &Server) -> String {
        names::prefix(&server.name)
    }
}
