//! Reasonix's hooks.

use super::Reasonix;
use crate::hosts::hooks::HookConfigs;

impl HookConfigs for Reasonix {}
