//! Where Reasonix finds instructions, skills and commands.

use super::Reasonix;
use crate::hosts::assets::AssetLocations;

impl AssetLocations for Reasonix {}
