//! `assignments.yaml`: which groups each agent gets.
