version: 4
tool: cargo-gamma 0.4.0
context:
  repo_sha: a354c238fe416b756e8bc039d55a03280e8d9f53
  generated_on: 2027-01-02
files:
- path: crates/client/src/calls/call.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: thread::checkpoint::tests::a_change_to_what_the_fold_holds_comes_with_a_new_form
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_clear_answer_goes_as_it_is_and_the_audit_keeps_it
  - package: countersign
    target: test:client
    test: agent_questions::forms::what_came_of_a_local_call_is_told_within_a_closed_schema
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: agent_questions::the_agents_approval_of_a_local_tool_is_asked_once
  - package: countersign
    target: test:client
    test: approvals::a_decision_made_while_other_work_is_under_way_is_kept
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: approvals::a_different_call_after_a_denial_asks_as_usual
  - package: countersign
    target: test:client
    test: approvals::a_question_that_a_stop_closed_is_asked_again_on_a_retry
  - package: countersign
    target: test:client
    test: approvals::an_edit_replaces_the_arguments_whole_and_the_model_is_told
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: audit::a_later_rule_is_cited_only_where_it_decides
  - package: countersign
    target: test:client
    test: branches::effects::leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: media::an_agent_that_declares_no_version_is_told_of_an_image_in_words_also_after_a_restart
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  - package: countersign
    target: test:client
    test: records::records_that_no_thread_could_have_written_are_damage
  - package: countersign
    target: test:client
    test: tool_questions::pauses_are_capped_and_an_expired_one_goes_on_as_dismissed
  mutants:
  - id: '0248242325e9'
    killer: 1
  - id: 0be081d73025
    killer: 1
  - id: 0d69434089cb
    killer: 19
  - id: 136fa4584c42
    killer: 19
  - id: 1815158306c8
    killer: 7
  - id: 1923624d658a
    killer: 18
  - id: 1b63708d332e
    killer: 5
  - id: 1bed7e07083c
    killer: 10
  - id: 1f6e53cf10fb
    killer: 5
  - id: 217f4a94a8c8
    killer: 2
  - id: 2296b47f7f9b
    killer: 9
  - id: 26516dbbff41
    killer: 12
  - id: 33d237bae241
    killer: 14
  - id: 369726b0e022
    killer: 11
  - id: 3fafe60e1039
    killer: 1
  - id: 44ed6ad259f7
    unviable: true
  - id: 45d15231e848
    killer: 2
  - id: 484373dc5505
    killer: 2
  - id: 4dc496b49121
    unviable: true
  - id: 51387f61b64e
    killer: 2
  - id: 51a94bc98a3f
    unviable: true
  - id: 57faf947e51e
    killer: 9
  - id: 586f3019fdb7
    killer: 10
  - id: 588dd5d5c241
    killer: 2
  - id: 5b4781211794
    killer: 15
  - id: 5c80d43cbd0e
    killer: 0
  - id: 66be53ff136d
    killer: 7
  - id: 6881df365553
    killer: 15
  - id: 69dd254a5786
    killer: 9
  - id: 6a81e723d746
    killer: 20
  - id: 817661f43dd1
    killer: 9
  - id: 849874170a36
    unviable: true
  - id: 8fd9aec447a3
    killer: 3
  - id: 9974719ef1d1
    killer: 18
  - id: 99fd3e553e92
    killer: 13
  - id: ad6262106e55
    killer: 9
  - id: adaebf84b979
    killer: 3
  - id: b042f7c7506d
    killer: 8
  - id: b0b2c341e504
    killer: 11
  - id: b26dde94d36a
    killer: 2
  - id: bf0e116304e1
    killer: 14
  - id: c553bb5c3988
    killer: 6
  - id: c77448d22efe
    killer: 4
  - id: cb8dc312aa35
    killer: 3
  - id: cc70d86d4aac
    killer: 18
  - id: cec1e46cf2c6
    killer: 9
  - id: cf1d6b557533
    killer: 19
  - id: db6e0ec87b8d
    killer: 18
  - id: dc23d6fe1ad7
    killer: 9
  - id: dde33ed7b85b
    killer: 3
  - id: dea442d69b76
    killer: 16
  - id: eab1a57a2678
    unviable: true
  - id: f189a53baabb
    killer: 9
  - id: f2620e8924c8
    killer: 15
  - id: f54a5bf55529
    killer: 17
  - id: fff55e3ea7e7
    killer: 11
- path: crates/client/src/calls/decide.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::forms::what_came_of_a_local_call_is_told_within_a_closed_schema
  - package: countersign
    target: test:client
    test: agent_questions::the_agents_approval_of_a_local_tool_is_asked_once
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: batches::a_decision_carries_on_a_turn_that_a_grant_has_freed_and_an_empty_batch_does_not
  - package: countersign
    target: test:client
    test: grants::a_grant_that_a_rule_would_override_is_not_offered_and_is_refused
  - package: countersign
    target: test:client
    test: live_policy::a_client_can_decline_for_another_whatever_its_own_policy_says
  - package: countersign
    target: test:client
    test: live_policy::a_client_cannot_approve_for_another_what_its_own_policy_denies
  - package: countersign
    target: test:client
    test: policy::an_edit_is_judged_again_and_one_that_a_rule_denies_leaves_the_question_open
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  - package: countersign
    target: test:client
    test: tools::the_application_supplies_a_manual_tools_result
  mutants:
  - id: 0148cfcd34b2
    killer: 12
  - id: 01c73e95708e
    killer: 6
  - id: 03950c0fc16c
    killer: 1
  - id: 0aabcf220f71
    killer: 5
  - id: 161764f3d006
    killer: 5
  - id: 1aa181bb5feb
    unviable: true
  - id: 2555dd76dd02
    killer: 10
  - id: 25db25c69f15
    killer: 11
  - id: 264d1dceefcc
    killer: 5
  - id: 3cd14ffb9312
    killer: 7
  - id: 3e9d0a1edbfe
    killer: 5
  - id: 47151521d1ee
    killer: 2
  - id: 4997ab93cd3c
    killer: 1
  - id: 55f0bee11225
    unviable: true
  - id: 560a19204169
    killer: 5
  - id: 584f5987ce32
    killer: 8
  - id: 6ad2938e63a2
    killer: 1
  - id: 796e8f336150
    killer: 9
  - id: 7ea9bec0e23b
    killer: 9
  - id: 8c3c3abe5b6b
    killer: 1
  - id: 9a3739ccbe29
    killer: 12
  - id: a54d639c2c23
    killer: 12
  - id: a809fa3f523e
    killer: 2
  - id: bb2a85a230ff
    killer: 4
  - id: c27adbb77eb7
    killer: 2
  - id: c9272a25f79d
    killer: 2
  - id: e56976483d20
    killer: 1
  - id: e8c8955e5aa1
    killer: 0
  - id: eba1c5fac04c
    killer: 1
  - id: f81454ba456a
    killer: 3
  - id: ff579662a2d5
    killer: 1
- path: crates/client/src/calls/format_1.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: calls::format_1::tests::every_sentence_of_format_1_gives_back_the_facts_that_it_was_made_from
  - package: countersign
    target: test:client
    test: formats::a_thread_stored_in_format_1_opens_whole_and_goes_on
  mutants:
  - id: 54b7a544510c
    unviable: true
  - id: 5fa695b920f1
    killer: 1
  - id: 77688219306d
    unviable: true
  - id: d3cc2711c797
    killer: 0
  - id: d54416431203
    killer: 1
  - id: da8cd38e17b6
    killer: 1
- path: crates/client/src/calls/gate/consent.rs
  killers:
  - package: countersign
    target: test:client
    test: grants::a_grant_and_a_consent_lapse_with_the_tools_revision
  mutants:
  - id: 6c3a9bcd96a2
    unviable: true
  - id: 9ebabf414c51
    unviable: true
  - id: ab264c980e87
    killer: 0
  - id: ddbc89de0be4
    killer: 0
  - id: f149269ae7e0
    unviable: true
- path: crates/client/src/calls/gate/nulls.rs
  killers:
  - package: countersign
    target: test:client
    test: arguments::defaults_are_shown_at_every_depth
  - package: countersign
    target: test:client
    test: optionals::null_for_an_option_is_absent_on_the_card
  - package: countersign
    target: test:client
    test: optionals::null_that_a_schema_refuses_is_absent_unless_the_argument_is_required
  mutants:
  - id: 01bff0e94877
    killer: 2
  - id: 051a66fd538d
    killer: 0
  - id: 199f600a1e1f
    killer: 1
  - id: 5f5f14a6044d
    killer: 0
  - id: 77254fddaf34
    killer: 0
  - id: a2faeaf74ad8
    killer: 2
  - id: a7606bbbb0ef
    killer: 0
  - id: d9c3f3cbeec2
    killer: 2
  - id: e0ea16ce75ba
    killer: 2
- path: crates/client/src/calls/gate/offer.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: toolbox::an_invalid_tool_is_left_out_and_costs_no_other
  mutants:
  - id: 146620e280e5
    killer: 2
  - id: 39903320ae6a
    killer: 0
  - id: 514c458fa8a1
    killer: 1
  - id: 53b5fc8ced08
    killer: 1
  - id: 95ec7ba6ea24
    killer: 1
  - id: ae04f444911b
    killer: 1
  - id: bde0af593bc7
    killer: 1
  - id: c1c92f1c6a49
    unviable: true
- path: crates/client/src/calls/gate/permit.rs
  killers:
  - package: countersign
    target: test:client
    test: approvals::a_decision_made_while_other_work_is_under_way_is_kept
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  mutants:
  - id: 6450a33230c9
    killer: 0
  - id: 7f2372cf50ef
    killer: 1
- path: crates/client/src/calls/gate/recheck.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: live_policy::a_change_that_comes_while_a_start_is_being_saved_holds_too
  - package: countersign
    target: test:client
    test: live_policy::a_deny_rule_that_comes_while_a_start_is_being_saved_stops_an_unchanged_tool
  mutants:
  - id: 2b774f3cc7d5
    killer: 1
  - id: 2da42730ff89
    killer: 2
  - id: 731ec596baa4
    killer: 1
  - id: a14d189c6679
    killer: 0
  - id: af4b9a27e921
    killer: 1
  - id: ef292cf6789b
    killer: 1
  - id: f34b20cd69ff
    killer: 1
- path: crates/client/src/calls/gate.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows
  - package: countersign
    target: test:client
    test: agent_questions::forms::approve_and_deny_take_the_shape_that_the_schema_gives_them
  - package: countersign
    target: test:client
    test: agent_questions::forms::what_came_of_a_local_call_is_told_within_a_closed_schema
  - package: countersign
    target: test:client
    test: approvals::calls_are_decided_in_any_order_and_answered_in_call_order
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: arguments::a_new_default_is_shown_again_and_is_not_blamed_on_the_person
  - package: countersign
    target: test:client
    test: arguments::a_schema_that_takes_anything_still_gets_an_exact_object
  - package: countersign
    target: test:client
    test: arguments::a_tools_own_check_refuses_proposals_and_edits
  - package: countersign
    target: test:client
    test: arguments::an_edit_may_gain_defaults_at_any_depth_but_not_change_or_nest_too_deeply
  - package: countersign
    target: test:client
    test: arguments::arguments_that_were_encoded_twice_go_back_as_the_object_that_ran
  - package: countersign
    target: test:client
    test: arguments::nobody_is_asked_until_a_predicate_has_looked_its_answer_up
  - package: countersign
    target: test:client
    test: batches::an_always_in_a_batch_overrides_no_other_decision_and_is_given_once
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  - package: countersign
    target: test:client
    test: corrections::an_agent_is_never_said_to_have_changed_nothing
  - package: countersign
    target: test:client
    test: grants::a_grant_is_said_to_have_lapsed_only_where_it_would_have_spared_the_question
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: optionals::a_typed_tool_is_offered_with_no_mention_of_null
  - package: countersign
    target: test:client
    test: tool_questions::a_paused_call_does_not_go_on_once_its_tool_or_the_rules_change_or_the_person_moves_on
  - package: countersign
    target: test:client
    test: tool_questions::a_paused_call_survives_a_restart_and_goes_on_under_its_one_consent
  - package: countersign
    target: test:client
    test: tool_questions::approving_a_call_does_not_answer_its_question_and_the_model_never_sees_the_answer
  - package: countersign
    target: test:client
    test: toolbox::a_toolboxs_context_goes_to_the_agent_and_outlasts_a_change_of_tools
  - package: countersign
    target: test:client
    test: tools::a_manual_tool_that_needs_approval_asks_for_that_first
  - package: countersign
    target: test:client
    test: tools::a_model_that_has_no_tools_is_told_so_when_it_calls_one
  - package: countersign
    target: test:client
    test: tools::an_agents_claim_is_corrected_only_if_it_was_offered_a_tool_that_changes_something
  - package: countersign
    target: test:client
    test: tools::even_a_free_call_asks_if_the_same_one_may_have_run
  - package: countersign
    target: test:client
    test: tools::the_application_supplies_a_manual_tools_result
  mutants:
  - id: 0371dded59bf
    killer: 16
  - id: 09e7c86a8ec2
    killer: 0
  - id: 0db87c6974e4
    killer: 1
  - id: 130bb5745174
    killer: 1
  - id: 1d2659c16f44
    killer: 28
  - id: 1f514128af71
    killer: 9
  - id: 1fbf891c3db5
    killer: 1
  - id: 1fc9a1bd1c1e
    killer: 27
  - id: 1ffac2071a2b
    killer: 11
  - id: 20a56603c1d7
    killer: 7
  - id: 23d28e39e733
    killer: 22
  - id: 27cd89c94322
    killer: 4
  - id: 2ce7f505ef37
    killer: 25
  - id: 2dbce42c8a1f
    killer: 11
  - id: 32b0d2f54ce8
    killer: 16
  - id: 3b183056a1fa
    killer: 21
  - id: 3f5368958b12
    killer: 15
  - id: 4130a678d15d
    killer: 1
  - id: 429ce3c617a9
    killer: 1
  - id: 42c69fff2ca4
    killer: 20
  - id: 4bdf2f34e7fc
    killer: 5
  - id: 4dfdaabc2b50
    killer: 16
  - id: 52d22a5b425a
    killer: 12
  - id: 562474835a4c
    killer: 24
  - id: 59467b8ad6ad
    killer: 2
  - id: 5bbf63f128f2
    killer: 1
  - id: 5f8b34049fb0
    killer: 11
  - id: 619b5f48f0d6
    unviable: true
  - id: 658331029fea
    killer: 26
  - id: 6986aa096d52
    killer: 22
  - id: 736fdea68686
    killer: 5
  - id: 747971b30778
    killer: 2
  - id: 76ecf1fe9b82
    killer: 2
  - id: 78f7497590af
    killer: 3
  - id: 793dd7604d83
    killer: 18
  - id: 7f6b2ee8a87c
    killer: 1
  - id: 826397718a57
    killer: 1
  - id: 8c6d09b5c420
    killer: 8
  - id: 8d94a3c32114
    killer: 13
  - id: 9b91d7334e63
    killer: 0
  - id: 9fd356c4c9e9
    killer: 18
  - id: a194d99f5dba
    killer: 5
  - id: a3380c549537
    killer: 10
  - id: a34979b2b01b
    killer: 7
  - id: a3b6fd6a84d7
    killer: 1
  - id: a572ffbbf44e
    killer: 19
  - id: a8541eebfab9
    killer: 27
  - id: ab80e13c8e31
    killer: 3
  - id: b6b0aed50111
    killer: 22
  - id: b7ac57bc1408
    killer: 2
  - id: b8757c90b552
    killer: 17
  - id: c00d00538c9c
    killer: 6
  - id: c3ac062d46d1
    killer: 14
  - id: c3df2e47bd98
    killer: 2
  - id: c58dce21b03e
    killer: 18
  - id: c91110714c9f
    killer: 2
  - id: cc52b84c43b5
    killer: 1
  - id: dfbf7063c628
    killer: 1
  - id: e1305399a58d
    killer: 11
  - id: e2383e59681b
    killer: 0
  - id: e4ad82839985
    unviable: true
  - id: e6ed8bee13ae
    killer: 11
  - id: e8342bd5d2e0
    killer: 11
  - id: e888b1f42dea
    killer: 1
  - id: f2b4a8ebc891
    killer: 23
  - id: fd33da69d39a
    killer: 1
- path: crates/client/src/calls/grants.rs
  killers:
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: batches::an_always_in_a_batch_overrides_no_other_decision_and_is_given_once
  - package: countersign
    target: test:client
    test: formats::branches_and_a_queue_stored_in_format_2_open_whole_and_go_on
  - package: countersign
    target: test:client
    test: grants::a_grant_covers_one_tool_and_only_the_threads_and_arguments_of_its_scope
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_from_another_thread_settles_a_waiting_one_unprompted
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_settles_a_question_only_before_its_deadline_though_no_timer_has_fired
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_settles_nothing_until_a_broken_policy_is_repaired
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_that_a_crash_kept_from_being_saved_is_saved_but_a_revoked_one_is_not
  - package: countersign
    target: test:client
    test: grants::settling::revoking_a_grant_asks_again_about_what_it_settled_whatever_other_grants_remain
  - package: countersign
    target: test:client
    test: grants::settling::withdrawing_the_approval_asks_again_about_all_that_its_grant_settled
  - package: countersign
    target: test:client
    test: previews::a_later_grant_does_not_settle_a_question_about_a_changed_preview
  - package: countersign
    target: test:client
    test: withdrawal::a_grant_covers_no_call_from_the_moment_that_its_approval_is_withdrawn
  mutants:
  - id: 046b8887ae43
    killer: 12
  - id: 0bbceee19f26
    killer: 9
  - id: 0cc46000e45d
    killer: 2
  - id: 1531dc167dcc
    killer: 1
  - id: 17a63f75eb04
    killer: 8
  - id: 2896a619ad3a
    unviable: true
  - id: 2ebc92f754f9
    killer: 11
  - id: 3075004fd2df
    killer: 8
  - id: 33ebc5591c23
    killer: 4
  - id: 3eff9f20df98
    killer: 1
  - id: 41f95dfa40d1
    killer: 3
  - id: 480761430ced
    killer: 6
  - id: 4d8a35e4fe52
    killer: 3
  - id: 506d294881d1
    killer: 6
  - id: 55f9b9a139f6
    killer: 1
  - id: 6a21d5535d43
    killer: 1
  - id: 755dda53823b
    killer: 0
  - id: 9545e36dd7ec
    killer: 8
  - id: 9a172f82427b
    killer: 10
  - id: 9bf051ee59ca
    killer: 7
  - id: 9df105568083
    killer: 1
  - id: b34c06730b51
    killer: 1
  - id: c7ec1d49f2ac
    killer: 8
  - id: c9abddf76215
    killer: 5
  - id: d44d64baa122
    killer: 8
  - id: df8d55642839
    killer: 1
  - id: f658454cfc2d
    killer: 1
- path: crates/client/src/calls/inquiry.rs
  killers:
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  - package: countersign
    target: test:client
    test: records::records_that_no_thread_could_have_written_are_damage
  - package: countersign
    target: test:client
    test: tool_questions::a_live_question_is_answered_from_elsewhere_or_else_dismissed_in_the_end
  - package: countersign
    target: test:client
    test: tool_questions::a_question_that_the_tool_gives_up_or_that_cannot_be_asked_does_not_stay_open
  - package: countersign
    target: test:client
    test: tool_questions::pauses_are_capped_and_an_expired_one_goes_on_as_dismissed
  mutants:
  - id: 0f8758b91386
    killer: 1
  - id: 1d2abe592e5d
    killer: 1
  - id: 216d101f05a5
    killer: 3
  - id: 476def928229
    killer: 2
  - id: 5d864d060949
    killer: 0
  - id: 6d6aab2d7155
    killer: 3
  - id: 7984c39cf40b
    unviable: true
  - id: 83d35bf2be42
    unviable: true
  - id: aedc8833b03f
    killer: 0
  - id: c81d87c74c2f
    killer: 3
  - id: e97a36c1b8ca
    killer: 4
- path: crates/client/src/calls/lapse.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::the_agents_approval_of_a_local_tool_is_asked_once
  - package: countersign
    target: test:client
    test: approvals::writing_on_declines_what_waits_and_a_late_approval_is_refused
  - package: countersign
    target: test:client
    test: arguments::the_model_is_not_told_that_an_edited_call_ran_if_it_never_did
  - package: countersign
    target: test:client
    test: audit::a_stop_names_the_person_and_is_no_denial_that_a_retry_would_repeat
  - package: countersign
    target: test:client
    test: tool_questions::several::writing_on_closes_all_the_questions_of_a_paused_call
  - package: countersign
    target: test:client
    test: tool_questions::writing_on_dismisses_a_live_question_and_the_result_comes_before_the_message
  mutants:
  - id: 0c0737f03eeb
    killer: 2
  - id: 4883032fb524
    killer: 2
  - id: 704ed22cf484
    killer: 6
  - id: 8431b8fcea6b
    killer: 0
  - id: 8e644b46b6bc
    killer: 0
  - id: 95bb9ffc69e5
    killer: 1
  - id: 9b756ea2ed59
    killer: 2
  - id: b1bc481a79fe
    killer: 0
  - id: bcc8be4b8050
    killer: 2
  - id: c4708ab45612
    killer: 4
  - id: f483cf023c98
    killer: 3
  - id: fb638d7af62e
    killer: 5
- path: crates/client/src/calls/ledger.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: thread::checkpoint::tests::a_change_to_what_the_fold_holds_comes_with_a_new_form
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::an_expired_question_cannot_be_resolved_and_is_sent_as_cancelled
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: approvals::writing_on_declines_what_waits_and_a_late_approval_is_refused
  - package: countersign
    target: test:client
    test: arguments::nobody_is_asked_until_a_predicate_has_looked_its_answer_up
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: audit::a_later_rule_is_cited_only_where_it_decides
  - package: countersign
    target: test:client
    test: branches::effects::an_unknown_outcome_still_makes_a_free_tool_ask_in_the_turn_that_replaces_its_own
  - package: countersign
    target: test:client
    test: expiry::what_was_reported_as_expired_stays_so_when_the_clock_is_set_back
  - package: countersign
    target: test:client
    test: formats::in_format_1_a_result_that_only_reads_like_an_edit_is_kept_whole
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_that_a_crash_kept_from_being_saved_is_saved_but_a_revoked_one_is_not
  - package: countersign
    target: test:client
    test: grants::settling::a_late_yes_names_the_grant_and_a_late_no_stops_a_call_that_has_not_started
  - package: countersign
    target: test:client
    test: limits::a_stored_thread_opens_whole_under_any_limits
  - package: countersign
    target: test:client
    test: limits::no_call_starts_once_the_threads_results_have_reached_their_limit
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  - package: countersign
    target: test:client
    test: records::records_that_no_thread_could_have_written_are_damage
  - package: countersign
    target: test:client
    test: tool_questions::approving_a_call_does_not_answer_its_question_and_the_model_never_sees_the_answer
  mutants:
  - id: 054348c5f03f
    killer: 2
  - id: 05556f0e1e19
    killer: 6
  - id: 094462d36c4a
    killer: 2
  - id: 0d278122bbe5
    killer: 21
  - id: 24a07c62ad45
    killer: 9
  - id: 24fa39fbf334
    killer: 12
  - id: 2e0e6bcc0cf3
    killer: 16
  - id: 32167329b8a9
    killer: 16
  - id: 329f2c09ce90
    killer: 13
  - id: 360166f41206
    killer: 4
  - id: 3d977f73c876
    killer: 7
  - id: 41a46e5cb453
    killer: 2
  - id: 4229800b028d
    killer: 19
  - id: 5e134f21044a
    killer: 9
  - id: 612827cc1367
    killer: 7
  - id: 655aa8486a3c
    killer: 12
  - id: 70113d781cb7
    killer: 18
  - id: 70d8d2271cf2
    killer: 20
  - id: 758ea23f2106
    killer: 10
  - id: 7642b10dc6b3
    killer: 3
  - id: 7b6e86a4149c
    killer: 10
  - id: 7dd24e97cb3c
    killer: 2
  - id: 8af5dcbdbf29
    killer: 1
  - id: 8d524f6cacbf
    killer: 3
  - id: 8f71916a1c8d
    killer: 6
  - id: 97caec29b84c
    killer: 12
  - id: 99fab98b2c47
    killer: 3
  - id: 9ad84ec12fd4
    killer: 5
  - id: 9d78fec9eee9
    killer: 15
  - id: 9dd725c1128f
    killer: 3
  - id: 9de5c0d9c4e6
    killer: 1
  - id: 9e294e95ccfd
    killer: 3
  - id: a341ddce2fc1
    killer: 5
  - id: a514bae6dd75
    killer: 8
  - id: a6269a05f3c6
    killer: 10
  - id: a65a62e2db8d
    killer: 6
  - id: b447e84ea3d5
    killer: 14
  - id: b7188d5913fa
    killer: 11
  - id: bbeb439d11c8
    unviable: true
  - id: bc50e5212af5
    killer: 0
  - id: c24bbd5901de
    killer: 11
  - id: cc2466c54125
    killer: 17
  - id: ccc87617e6ad
    killer: 14
  - id: d700e99c20c5
    killer: 16
  - id: dcd2d1d3f3d5
    killer: 16
  - id: e474431f3836
    killer: 2
  - id: e74e87e53ac8
    killer: 5
  - id: ea4075a84e58
    killer: 7
  - id: ed5950953223
    killer: 12
  - id: f1d33c403d19
    killer: 9
  - id: f2b381d12349
    killer: 19
  - id: f926db8a606d
    killer: 18
  - id: f95f9bac4b0b
    killer: 6
- path: crates/client/src/calls/path.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: branches::effects::a_call_that_did_not_run_is_no_precedent
  - package: countersign
    target: test:client
    test: branches::effects::a_call_that_ran_with_an_edit_is_said_to_have_had_other_arguments
  - package: countersign
    target: test:client
    test: branches::effects::a_later_turn_repeats_a_call_only_if_its_arguments_mean_the_same_at_every_depth
  - package: countersign
    target: test:client
    test: branches::effects::a_repeat_is_known_by_its_server_and_not_by_the_name_that_the_model_sees
  - package: countersign
    target: test:client
    test: branches::effects::a_replacing_turn_asks_whatever_the_arguments_and_a_later_one_only_for_the_same_call
  - package: countersign
    target: test:client
    test: branches::effects::approving_one_repeat_does_not_spare_the_next_in_the_same_turn
  - package: countersign
    target: test:client
    test: branches::effects::going_back_in_two_turns_in_a_row_repeats_the_call_of_neither
  - package: countersign
    target: test:client
    test: branches::effects::regenerating_a_turn_that_paid_asks_under_a_grant_and_the_audit_has_both_branches
  mutants:
  - id: 01abdda16cd5
    killer: 5
  - id: 02fda332f6ee
    killer: 6
  - id: 09e062d66528
    killer: 6
  - id: 177116b4ef22
    killer: 6
  - id: 1d6d4e1fedc9
    killer: 6
  - id: 2317bce500a6
    killer: 3
  - id: 24e9da1d4164
    killer: 6
  - id: 2620c0087ec0
    killer: 6
  - id: '262492287689'
    killer: 1
  - id: 28462ea3e9f8
    killer: 6
  - id: 310a47671155
    killer: 4
  - id: 3846c19ca1a0
    killer: 0
  - id: 3b6254ca8eb2
    killer: 0
  - id: 3f15a91c708e
    killer: 2
  - id: 56acb2f23735
    killer: 6
  - id: 5937184daa5e
    killer: 5
  - id: 5dd2b113b76e
    killer: 7
  - id: 6300bc357441
    killer: 4
  - id: 64275ee7acc8
    killer: 6
  - id: 68b58e324e14
    killer: 0
  - id: 70ff8f762aec
    killer: 6
  - id: 77db6563c8a9
    killer: 8
  - id: 7bf321324a13
    killer: 6
  - id: 7ce3cf4807a9
    killer: 6
  - id: 8cc2629e9de8
    killer: 5
  - id: 9435decd398f
    killer: 6
  - id: 963ff979fc10
    killer: 1
  - id: 9f297ee675c5
    killer: 6
  - id: a053e8d36ddf
    killer: 9
  - id: afbf0cc6a331
    killer: 2
  - id: b01269679b6a
    killer: 6
  - id: b75c9ebf336c
    killer: 6
  - id: b804a8c190b6
    killer: 6
  - id: bbcf185b7e96
    killer: 4
  - id: be237640fc11
    killer: 6
  - id: c6e2d1f2bb65
    killer: 0
  - id: d0680b30c090
    killer: 7
  - id: d3ad5c2b36c4
    killer: 4
  - id: d69f7d74e553
    killer: 6
  - id: e25e8fae0fd2
    killer: 6
  - id: e42d7d18eba0
    killer: 6
  - id: e8444d7ad8d3
    killer: 1
  - id: ed7fde780fc3
    killer: 9
  - id: eef289a4ca04
    killer: 0
  - id: f0f9184470eb
    killer: 6
  - id: ff155dc462fc
    killer: 6
- path: crates/client/src/calls/preview.rs
  killers:
  - package: countersign
    target: test:client
    test: previews::a_turn_can_be_stopped_or_cut_off_while_a_preview_is_looked_up
  mutants:
  - id: 37fa17c8418a
    killer: 0
- path: crates/client/src/calls/propose.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: arguments::a_new_default_is_shown_again_and_is_not_blamed_on_the_person
  - package: countersign
    target: test:client
    test: arguments::a_rule_decides_without_waiting_for_a_lookup_and_the_audit_names_it
  - package: countersign
    target: test:client
    test: arguments::a_tools_own_check_refuses_proposals_and_edits
  - package: countersign
    target: test:client
    test: arguments::nobody_is_asked_until_a_predicate_has_looked_its_answer_up
  - package: countersign
    target: test:client
    test: audit::a_call_that_ran_after_its_target_changed_names_the_new_one
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: audit::a_later_rule_is_cited_only_where_it_decides
  - package: countersign
    target: test:client
    test: branches::effects::a_replacing_turn_asks_whatever_the_arguments_and_a_later_one_only_for_the_same_call
  - package: countersign
    target: test:client
    test: branches::effects::an_allow_rule_repeats_nothing_either_but_a_tool_that_never_asks_just_runs
  - package: countersign
    target: test:client
    test: grants::a_grant_and_a_consent_lapse_with_the_tools_revision
  - package: countersign
    target: test:client
    test: grants::a_grant_that_a_rule_would_override_is_not_offered_and_is_refused
  - package: countersign
    target: test:client
    test: grants::an_allow_rule_is_no_obstacle_to_a_grant_but_a_doubt_is
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_that_cannot_be_judged_asks_and_says_why
  - package: countersign
    target: test:client
    test: policy::each_call_of_a_run_is_judged_alone_and_the_model_gets_the_rules_reason
  - package: countersign
    target: test:client
    test: previews::a_call_that_no_longer_fits_its_tool_after_the_lookup_fails
  - package: countersign
    target: test:client
    test: previews::a_later_grant_does_not_settle_a_question_about_a_changed_preview
  - package: countersign
    target: test:client
    test: previews::a_rule_that_comes_during_the_lookup_spares_the_question
  - package: countersign
    target: test:client
    test: previews::a_tool_that_looks_up_whether_to_ask_is_waited_for_and_then_obeyed
  - package: countersign
    target: test:client
    test: previews::the_audit_names_the_server_that_took_over_during_the_lookup
  - package: countersign
    target: test:client
    test: restarts::a_consent_is_kept_while_its_tool_is_missing_and_spent_once_it_is_back
  - package: countersign
    target: test:client
    test: tool_questions::a_paused_call_does_not_go_on_once_its_tool_or_the_rules_change_or_the_person_moves_on
  - package: countersign
    target: test:client
    test: toolbox::a_paused_call_that_its_new_tool_does_not_take_has_an_unknown_outcome
  mutants:
  - id: 0443d72038a7
    killer: 12
  - id: 1440a9b699be
    killer: 20
  - id: 1637b76a50ea
    killer: 0
  - id: 18c78540b16a
    killer: 28
  - id: 1bb6c97db5d9
    killer: 16
  - id: 2047d8a32f72
    killer: 19
  - id: 211bb17bb269
    killer: 11
  - id: 236541a19537
    killer: 9
  - id: 28bed681d3a9
    killer: 7
  - id: 28f6038519e7
    killer: 1
  - id: 2a953df97869
    killer: 8
  - id: 3d34bfc437bc
    killer: 1
  - id: 4018bfc029f1
    killer: 3
  - id: 4141c2096a19
    unviable: true
  - id: 4148dd6654c7
    killer: 4
  - id: 4a22ced4553f
    killer: 0
  - id: 4f7a99f75232
    killer: 11
  - id: 6004554696c2
    killer: 6
  - id: 661e687214f4
    unviable: true
  - id: 6ad466912fb2
    killer: 1
  - id: 6c8910a7ad0b
    killer: 0
  - id: 71816713433d
    killer: 24
  - id: 755432ab7a29
    killer: 12
  - id: 79a3c75d15e1
    killer: 8
  - id: 7ed4ea90ccec
    killer: 11
  - id: 80b444be798a
    unviable: true
  - id: 85f5660b7f3e
    killer: 22
  - id: 86cc89c86593
    killer: 17
  - id: 8a6240337f61
    killer: 11
  - id: 8d70d50a024a
    killer: 11
  - id: 8ff184063a54
    killer: 25
  - id: 9152feea544b
    killer: 3
  - id: 9458010cad04
    killer: 15
  - id: 9606e435baff
    killer: 18
  - id: 99c7bd48dea3
    killer: 1
  - id: a41a03e1d65f
    killer: 0
  - id: a7a24efc1dfd
    killer: 10
  - id: b04023ebaa3c
    killer: 13
  - id: b3503fca2e28
    killer: 20
  - id: b436f546541a
    killer: 11
  - id: b67aa80756bf
    killer: 8
  - id: b8b22645d4e8
    killer: 1
  - id: bc0555e77113
    killer: 14
  - id: be90f97ede00
    killer: 11
  - id: bf8711603399
    killer: 1
  - id: c340830146c4
    killer: 0
  - id: c5d6f482278f
    killer: 4
  - id: c5edc0c0fa29
    killer: 11
  - id: d2c19479d774
    killer: 2
  - id: db4c1d5eb5ab
    killer: 11
  - id: dc7173f5f691
    killer: 21
  - id: de97a7c9d16b
    killer: 0
  - id: e739718068e8
    killer: 26
  - id: e7f9d782b6b5
    killer: 5
  - id: ebc859c9d97b
    killer: 8
  - id: ebe8b1d1a582
    killer: 10
  - id: ef0675572816
    killer: 0
  - id: f06acae86289
    killer: 11
  - id: f3b869a232cd
    killer: 23
  - id: fcdb4cbd6a41
    killer: 27
  - id: fda96f1841cd
    killer: 15
- path: crates/client/src/calls/report.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: approvals::a_handed_over_call_asks_and_is_answered_by_a_tool_message
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: expiry::of_two_deadlines_the_earlier_is_shown
  - package: countersign
    target: test:client
    test: media::an_edited_call_keeps_its_parts_after_the_sentence_about_the_edit
  - package: countersign
    target: test:client
    test: previews::a_turn_can_be_stopped_or_cut_off_while_a_preview_is_looked_up
  - package: countersign
    target: test:client
    test: tool_questions::several::a_call_is_announced_once_however_often_it_pauses_and_shows_no_deadline_of_the_agents
  - package: countersign
    target: test:client
    test: tools::a_manual_tool_that_needs_approval_asks_for_that_first
  - package: countersign
    target: test:client
    test: updates::a_lapsed_approval_is_a_notice
  - package: countersign
    target: test:client
    test: views::a_result_that_reads_like_an_edit_or_a_denial_forges_neither
  - package: countersign
    target: test:client
    test: withdrawal::another_process_can_withdraw_it_while_the_call_before_it_runs
  mutants:
  - id: 08254dba9a30
    killer: 0
  - id: 19bf14ae2bf3
    killer: 10
  - id: 3b32119066c7
    killer: 2
  - id: 3c8233291619
    unviable: true
  - id: 3e5e35981bac
    killer: 7
  - id: 41cf7760af9a
    unviable: true
  - id: 470baa728356
    killer: 2
  - id: 47e4b5391c53
    killer: 2
  - id: 5840eaf4cbc3
    killer: 4
  - id: 5ad8d327c49a
    killer: 1
  - id: 6214e744ff40
    killer: 2
  - id: 9394cc940f94
    killer: 6
  - id: 9da214e47018
    unviable: true
  - id: 9dc0b562d3e1
    killer: 6
  - id: 9f7fe12e62ba
    killer: 5
  - id: a87181872b41
    unviable: true
  - id: b8203ccba0dc
    killer: 2
  - id: c8627e09dd84
    killer: 2
  - id: ca803efcc786
    unviable: true
  - id: cf3df61b8fe3
    killer: 9
  - id: d5ad6c963be7
    killer: 3
  - id: df47fa68ba7b
    killer: 2
  - id: e2df82ae4667
    killer: 8
  - id: e4ef9a8c42ce
    killer: 3
- path: crates/client/src/calls/running.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: grants::after_an_unknown_outcome_the_tool_asks_for_the_rest_of_the_turn
  - package: countersign
    target: test:client
    test: records::records_that_no_thread_could_have_written_are_damage
  - package: countersign
    target: test:client
    test: tool_questions::a_live_question_is_answered_from_elsewhere_or_else_dismissed_in_the_end
  - package: countersign
    target: test:client
    test: tool_questions::several::a_question_outlasts_the_end_of_a_concurrent_call
  mutants:
  - id: 37984c40fb44
    killer: 0
  - id: 4c3279c4b318
    killer: 2
  - id: 7225f06d865a
    killer: 4
  - id: 87e475672a71
    killer: 5
  - id: b44fe45c6b97
    killer: 0
  - id: cccc54c6e576
    killer: 1
  - id: d0ccadd50dc4
    killer: 3
- path: crates/client/src/calls/wording.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: calls::format_1::tests::every_sentence_of_format_1_gives_back_the_facts_that_it_was_made_from
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: approvals::an_edit_replaces_the_arguments_whole_and_the_model_is_told
  - package: countersign
    target: test:client
    test: approvals::writing_on_declines_what_waits_and_a_late_approval_is_refused
  - package: countersign
    target: test:client
    test: arguments::the_model_is_not_told_that_an_edited_call_ran_if_it_never_did
  - package: countersign
    target: test:client
    test: branches::effects::leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good
  - package: countersign
    target: test:client
    test: formats::a_thread_stored_in_format_1_opens_whole_and_goes_on
  mutants:
  - id: 0c9df4c7252b
    killer: 0
  - id: 0cea18e1fff5
    killer: 3
  - id: 0dd920e73d3a
    killer: 7
  - id: 1ddb813626c2
    killer: 1
  - id: 3ac6a68c61b3
    killer: 1
  - id: '478806500337'
    killer: 7
  - id: 481748e598f7
    killer: 6
  - id: 485399f2103b
    killer: 0
  - id: 4d022719feb4
    killer: 1
  - id: 5cb6067ec297
    killer: 0
  - id: 5e5f7eb727ec
    killer: 4
  - id: 71d1f87a7e78
    killer: 0
  - id: 7a04e5850a56
    killer: 1
  - id: 905242e7b9ef
    killer: 2
  - id: 91a1145d527c
    killer: 0
  - id: 9799576f6428
    killer: 1
  - id: 9dcbba39fd86
    killer: 5
  - id: a259db430103
    killer: 3
  - id: aee054fe1584
    killer: 6
  - id: af35d818d444
    killer: 2
  - id: b4fbe83904b9
    killer: 0
  - id: bd7ded34d701
    killer: 2
  - id: c219d759d9ec
    killer: 0
  - id: ded32639fa6c
    killer: 2
- path: crates/client/src/calls.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: approvals::a_decision_made_while_other_work_is_under_way_is_kept
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: audit::a_call_that_a_crash_cut_off_shows_its_start_and_an_unknown_outcome
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: grants::settling::a_thread_that_was_closed_meanwhile_runs_a_settled_call_only_when_told_to_go_on
  - package: countersign
    target: test:client
    test: limits::no_call_starts_once_the_threads_results_have_reached_their_limit
  - package: countersign
    target: test:client
    test: tools::calls_wait_for_those_before_them_unless_concurrency_is_on
  mutants:
  - id: 0adbe3cffc3a
    killer: 1
  - id: 1047a08dc956
    killer: 10
  - id: 1bd9b2a75752
    killer: 2
  - id: 23bb0687f372
    killer: 4
  - id: 262a6c3d701e
    unviable: true
  - id: 3198b0cc8b0d
    killer: 7
  - id: 43b6eaf651e5
    killer: 2
  - id: 44d7989f3c57
    killer: 4
  - id: 4ef90032bc09
    killer: 2
  - id: 536fce4c5ca5
    killer: 2
  - id: 5d558e4b81ae
    killer: 1
  - id: 69ab7e5c9227
    killer: 1
  - id: 6f02f9bc6764
    killer: 8
  - id: 7c737e8e13c4
    killer: 5
  - id: 7d37056b0a04
    killer: 2
  - id: 88e983528576
    killer: 8
  - id: 890f58f673ee
    killer: 0
  - id: 8c90372a6296
    killer: 1
  - id: 8c904fdde44b
    killer: 2
  - id: 8e4f2a6a5d59
    killer: 8
  - id: 928f8f5deed4
    killer: 9
  - id: a288393627f8
    killer: 8
  - id: aeb3f08760c4
    killer: 5
  - id: afdedbcb2c63
    killer: 3
  - id: b1afcd752f3b
    killer: 4
  - id: b3a577843469
    killer: 9
  - id: b4181eb9eeaf
    killer: 3
  - id: b830b7d3584c
    killer: 6
  - id: d3962cacaab6
    killer: 10
  - id: de3c52a05c4d
    killer: 1
  - id: e95a6ef7dba0
    killer: 9
  - id: f25f7f95fefc
    killer: 8
  - id: f2a2e6b7d02a
    killer: 0
- path: crates/client/src/grant/log.rs
  killers:
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: branches::effects::leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good
  - package: countersign
    target: test:client
    test: grants::a_grant_is_saved_though_another_gets_in_just_before_it
  - package: countersign
    target: test:client
    test: grants::a_grant_that_was_reported_as_not_saved_is_not_saved_later
  - package: countersign
    target: test:client
    test: grants::a_store_can_find_a_grant_in_its_record_and_end_it
  - package: countersign
    target: test:client
    test: grants::a_waiting_thread_does_not_take_an_old_grant_for_news
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_with_a_condition_is_erased_with_the_thread_that_it_was_given_in
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_from_another_thread_settles_a_waiting_one_unprompted
  mutants:
  - id: 02239f03c2a9
    killer: 2
  - id: 06b9bace799f
    killer: 0
  - id: 160b0935c825
    killer: 0
  - id: 1f35e80732d8
    killer: 0
  - id: 25e62c69ef90
    killer: 0
  - id: 26b2f081d17d
    killer: 3
  - id: 4bd01b9702a7
    killer: 1
  - id: 5c38630949f3
    killer: 5
  - id: 61a202e27340
    killer: 4
  - id: 7323f6f13bdf
    killer: 1
  - id: 7650267edad9
    killer: 0
  - id: 7710e4f09136
    killer: 7
  - id: 773a786d2ad0
    killer: 0
  - id: 84612999e50f
    killer: 4
  - id: af4a28a54a6b
    unviable: true
  - id: ccf8f53533ab
    killer: 4
  - id: d2f4ffb7c500
    killer: 0
  - id: e8b9646c0c96
    killer: 1
  - id: e98b6d988957
    killer: 0
  - id: efa1cf426206
    killer: 0
  - id: f640ed6d3560
    killer: 6
  - id: fee3ec8c5d0e
    killer: 4
- path: crates/client/src/grant.rs
  killers:
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: batches::a_batch_and_a_condition_are_read_as_the_schema_says
  - package: countersign
    target: test:client
    test: batches::an_always_in_a_batch_overrides_no_other_decision_and_is_given_once
  - package: countersign
    target: test:client
    test: branches::effects::leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good
  - package: countersign
    target: test:client
    test: grants::a_grant_and_a_consent_lapse_with_the_tools_revision
  - package: countersign
    target: test:client
    test: grants::a_grant_covers_one_tool_and_only_the_threads_and_arguments_of_its_scope
  - package: countersign
    target: test:client
    test: grants::a_grant_lapses_with_its_tools_definition_or_target_and_the_question_says_so
  - package: countersign
    target: test:client
    test: grants::conditions::a_condition_that_does_not_cover_its_own_call_is_refused
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition
  - package: countersign
    target: test:client
    test: grants::conditions::no_condition_covers_a_sensitive_call
  - package: countersign
    target: test:client
    test: grants::grants_say_what_they_cover_and_are_revoked_one_by_one
  - package: countersign
    target: test:client
    test: grants::grants_that_are_given_together_are_all_kept_if_they_differ_in_anything
  mutants:
  - id: 02cf985ae9c1
    killer: 5
  - id: 1cd7c39a6303
    killer: 6
  - id: 20861f57ce55
    killer: 5
  - id: 210f3d5129bc
    killer: 5
  - id: 245e8edbdcd1
    killer: 9
  - id: 2fe65c9b56d6
    unviable: true
  - id: 3aa62939bf6a
    killer: 8
  - id: 404c66d11240
    killer: 0
  - id: 4133154e08a3
    unviable: true
  - id: 4a9fa49827f2
    killer: 0
  - id: 4f085ab1d0ea
    killer: 5
  - id: 517bf8b8f8c6
    killer: 0
  - id: 5a8f7ad5e4e2
    killer: 7
  - id: 5bbf52632e86
    killer: 11
  - id: 5bcfa1a56d60
    killer: 0
  - id: 5beeef539498
    killer: 7
  - id: 600c59ff5fb5
    killer: 2
  - id: 613e080fc47c
    killer: 5
  - id: 63cf24d75880
    killer: 10
  - id: 6611545266d5
    killer: 4
  - id: 6c1831419ea3
    killer: 5
  - id: 6c4d9219b2a3
    killer: 0
  - id: 6cc1d86ac94f
    killer: 4
  - id: 6da4ef96f6e1
    killer: 1
  - id: 7717edcb601b
    killer: 4
  - id: 7b764a592d36
    killer: 4
  - id: 7bf89f7348f6
    killer: 5
  - id: 7fba4e78e87c
    killer: 6
  - id: 8b6f6dc17668
    killer: 6
  - id: 93a1410865bc
    killer: 2
  - id: 98c8704c7299
    unviable: true
  - id: 997314c466ea
    unviable: true
  - id: 9a886f437bf9
    killer: 5
  - id: 9c9fc20b0822
    killer: 8
  - id: a257c765bd20
    killer: 5
  - id: a2767b9d1252
    killer: 5
  - id: a7d5e3fed5c2
    killer: 0
  - id: a9d256f097e9
    killer: 0
  - id: aa6c3fcffd1c
    killer: 3
  - id: b79fbd08e9fa
    unviable: true
  - id: be84330b321d
    killer: 0
  - id: c57314b88f78
    killer: 7
  - id: cb3c82a60ff1
    killer: 0
  - id: cf784b3f7cf0
    killer: 5
  - id: d0f770e71e30
    unviable: true
  - id: d17376e58f5b
    killer: 5
  - id: d71ee44c6d31
    killer: 0
  - id: e8f15d107a58
    killer: 0
  - id: ef8fa0101388
    killer: 5
  - id: f6dee38890ea
    killer: 3
- path: crates/client/src/policy/condition/suggest.rs
  killers:
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  mutants:
  - id: 062125255c62
    killer: 0
  - id: 08e6c5b659c2
    killer: 0
  - id: 090a91f4c3eb
    killer: 0
  - id: 2a6efb61bab6
    killer: 0
  - id: 33ba83d4ead7
    killer: 0
  - id: 3a55d86da6fb
    killer: 0
  - id: 544c8fa165cd
    killer: 0
  - id: 58e73c54e0d1
    killer: 0
  - id: 66705ec077f9
    killer: 0
  - id: 6aa38f86df2c
    killer: 0
  - id: 6ab3d456c691
    killer: 0
  - id: 6f7b2eb1fbbd
    killer: 0
  - id: 7429c43e710a
    killer: 0
  - id: 849aa147da0c
    killer: 0
  - id: 9be9387ac7e5
    killer: 0
  - id: a572c55e8e64
    killer: 0
  - id: bfab06ee2484
    killer: 0
  - id: bfe75e0a1081
    killer: 0
  - id: c04a74572019
    killer: 0
  - id: ca0d9dc9bffc
    killer: 0
  - id: e7ef97f95a52
    killer: 0
  - id: efe8757f40c2
    killer: 0
  - id: f8dd3bd9bc4a
    killer: 0
- path: crates/client/src/policy/condition.rs
  killers:
  - package: countersign
    target: test:client
    test: batches::a_batch_and_a_condition_are_read_as_the_schema_says
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_folder_covers_only_paths_that_plainly_lie_in_it
  - package: countersign
    target: test:client
    test: grants::conditions::every_path_of_a_move_or_a_list_must_lie_in_its_folder
  - package: countersign
    target: test:client
    test: policy::a_condition_keeps_both_of_its_bounds_on_one_argument
  - package: countersign
    target: test:client
    test: policy::conditions::a_folder_does_not_cover_what_is_hidden_in_it
  mutants:
  - id: 000369f43457
    killer: 1
  - id: 17b29441a2e3
    killer: 5
  - id: 17f9b6ad4e2e
    unviable: true
  - id: 1b3b36c4c074
    killer: 1
  - id: 1c23d59348fe
    killer: 1
  - id: 1cb1ee79cf54
    killer: 1
  - id: 2152bd2e66ea
    killer: 1
  - id: 2e628065bb6c
    killer: 1
  - id: 2fd5b2456893
    killer: 4
  - id: 310f1df9e519
    killer: 1
  - id: 34f1e2317001
    killer: 1
  - id: 404897afb893
    unviable: true
  - id: 48a2ce3c560b
    killer: 1
  - id: 4ac6e5006788
    killer: 3
  - id: 4e633448f383
    killer: 1
  - id: 4e891478d6a9
    killer: 0
  - id: 576586cdb6d6
    killer: 1
  - id: 5f0ac69c3c5c
    killer: 1
  - id: 63631d91c8d0
    killer: 1
  - id: 6a7f56d12256
    killer: 2
  - id: 6f9f95cacd60
    killer: 1
  - id: 709219f5a1bc
    killer: 1
  - id: 75065a072775
    killer: 1
  - id: 7b6ef1e189a1
    killer: 1
  - id: 80f596a52e32
    killer: 5
  - id: 81f2e023091d
    killer: 1
  - id: 84044d681b6e
    killer: 1
  - id: 8a5152023900
    killer: 1
  - id: 8f94e4d368cd
    killer: 1
  - id: 96b87473a4b2
    killer: 1
  - id: 9ddb461a084e
    killer: 1
  - id: a3df3100e26d
    killer: 1
  - id: a48836bf5975
    killer: 3
  - id: a5b128c64188
    killer: 1
  - id: aefcc98db207
    killer: 1
  - id: b5ca5c5f3f5c
    killer: 1
  - id: bcbd72acbdad
    killer: 1
  - id: c4bb432fa361
    killer: 0
  - id: ca751e04a5a4
    killer: 1
  - id: cb33d4963128
    killer: 1
  - id: cd2a01375bbb
    killer: 3
  - id: d52ce00225da
    killer: 1
  - id: d6eeb8a49ede
    killer: 1
  - id: dfe52bdad70a
    killer: 1
  - id: e470e63bc79e
    killer: 1
  - id: e5ff3875bd7a
    killer: 1
  - id: e941dbd9f687
    killer: 1
  - id: f2292d2c462f
    killer: 1
  - id: fddf736c698e
    killer: 1
- path: crates/client/src/policy/glob/automaton.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: policy::glob::automaton::tests::it_matches_exactly_what_globset_does
  - package: countersign
    target: lib:countersign
    test: policy::glob::automaton::tests::syntax_that_globset_does_not_write_is_refused
  mutants:
  - id: 010c29094799
    killer: 0
  - id: 03df62982da6
    killer: 0
  - id: 08f0ddd4138c
    killer: 0
  - id: 0d6d9e8b8cd2
    killer: 1
  - id: 114bf1313462
    killer: 0
  - id: 1538db45238f
    killer: 0
  - id: 1b1df8d31b24
    killer: 0
  - id: 1d8921b7a9da
    killer: 0
  - id: 1d8f79b6b7eb
    killer: 0
  - id: 2335d5fc46b8
    killer: 0
  - id: 28222fab3258
    killer: 0
  - id: 2adbfb40f78a
    killer: 0
  - id: 2ca9c0175ed3
    killer: 0
  - id: 2fe7c117ad2d
    killer: 0
  - id: 363a41d756ec
    killer: 0
  - id: 39bd0d790215
    killer: 0
  - id: 3a6be0809f77
    killer: 0
  - id: 3dfd7d3baeea
    killer: 0
  - id: 44ca32be959b
    killer: 0
  - id: 4533bf934529
    killer: 0
  - id: 46df66da4ca0
    killer: 0
  - id: 4dd9a4e4bd27
    killer: 0
  - id: 4e48e8765617
    killer: 0
  - id: 4f4b72e2a3c8
    killer: 0
  - id: 5f3d3ca91b02
    killer: 0
  - id: 5fc5549ed0f6
    killer: 0
  - id: 684ccba49ce2
    killer: 0
  - id: 69cc5123ce2b
    killer: 0
  - id: 6bb9a1173c09
    killer: 0
  - id: 6d86f0d03585
    killer: 0
  - id: 700a919c1ac9
    killer: 0
  - id: 718f4dae009c
    killer: 0
  - id: 78abb3a161ff
    killer: 0
  - id: 7cb5d8a458a5
    killer: 0
  - id: 7d1f258f511a
    killer: 0
  - id: 81162b05bdba
    killer: 0
  - id: 89b686037a11
    killer: 0
  - id: 91a0d9a8b2ce
    killer: 0
  - id: 92992d08eb6f
    killer: 0
  - id: 94881843f31e
    killer: 0
  - id: 9f92ace82121
    killer: 0
  - id: a450b2fbf872
    killer: 0
  - id: b11e8a48327b
    killer: 1
  - id: b44cd5f33a10
    killer: 0
  - id: b884ca4aa9ba
    killer: 0
  - id: b92b270f3ff0
    killer: 0
  - id: bd1cd548b46a
    killer: 0
  - id: bdc1752090dc
    killer: 0
  - id: d44f632c543f
    killer: 0
  - id: d5b218bfd053
    killer: 0
  - id: d6da86d71aea
    killer: 0
  - id: d7d5fa3624e6
    killer: 0
  - id: d7f5b7412bfd
    killer: 0
  - id: de4282967c5f
    killer: 0
  - id: dfabe4aa5325
    killer: 0
  - id: e270f66200f6
    killer: 0
  - id: e2a2d1687636
    killer: 0
  - id: e5c07fc833f1
    killer: 0
  - id: e8d0ca651e81
    killer: 0
  - id: eb7cdc1ff73c
    killer: 0
  - id: ec332c2404ef
    killer: 0
  - id: ee52e083ee97
    killer: 0
  - id: f160edc2c3e5
    killer: 0
  - id: f351f1c7676d
    killer: 0
  - id: f41ef4affe65
    killer: 0
  - id: f868160af53f
    killer: 0
  - id: f8948defed8f
    killer: 0
  - id: fb20c5d68876
    killer: 0
  - id: fb42c7de719a
    killer: 0
- path: crates/client/src/policy/glob.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: policy::matchers::a_letter_outside_ascii_does_not_slip_past_a_wildcard_for_one_character
  mutants:
  - id: 87e9d89d4627
    killer: 2
  - id: 880938071c2d
    killer: 3
  - id: c983778d9b31
    killer: 3
  - id: cf57c01d7572
    killer: 1
  - id: dadd73f068b7
    killer: 0
- path: crates/client/src/policy/judgement.rs
  killers:
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  mutants:
  - id: 0573f5dba878
    killer: 0
  - id: 8fc908825171
    killer: 0
  - id: b683ea3a5b20
    unviable: true
- path: crates/client/src/policy/matcher/command.rs
  killers:
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_condition_that_does_not_cover_its_own_call_is_refused
  - package: countersign
    target: test:client
    test: grants::conditions::the_start_of_a_command_covers_one_plain_command_in_the_same_place
  mutants:
  - id: 0aea1f981fd2
    killer: 2
  - id: 2e9061d87b37
    killer: 0
  - id: 311b7df1b751
    killer: 2
  - id: 3e490616fc7d
    killer: 2
  - id: 45cc57541e74
    killer: 1
  - id: 4d547cc0efcf
    killer: 0
  - id: 6091abad369f
    killer: 0
  - id: 6688012d8606
    killer: 2
  - id: 6cd5a790a57c
    killer: 1
  - id: 823b3a8cd20a
    killer: 2
  - id: 8826329a38a5
    killer: 0
  - id: 8c5c8103bb9e
    killer: 2
  - id: 8cdd9c7e30da
    killer: 2
  - id: 9b010b932652
    killer: 2
  - id: c5f9247e5310
    killer: 0
  - id: d0fc132d807c
    killer: 0
  - id: d14945c9670e
    killer: 2
  - id: dc854dcad695
    killer: 2
  - id: dd02dacab527
    killer: 0
  - id: df61a2e70ff4
    killer: 0
- path: crates/client/src/policy/matcher/narrow.rs
  killers:
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::globs::a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded
  - package: countersign
    target: test:client
    test: policy::globs::a_path_that_climbs_is_not_allowed_even_if_it_is_spelt_out
  - package: countersign
    target: test:client
    test: policy::globs::a_wildcard_spells_out_no_operator_and_no_climb
  - package: countersign
    target: test:client
    test: policy::globs::an_allow_rule_says_which_hazard_made_it_miss
  - package: countersign
    target: test:client
    test: policy::globs::two_stars_allow_a_slash_wherever_they_stand
  - package: countersign
    target: test:client
    test: policy::globs::two_stars_allow_no_climbing_and_no_second_command
  - package: countersign
    target: test:client
    test: policy::globs::what_one_alternative_spells_out_is_not_allowed_in_another
  mutants:
  - id: 070cd45a6f0e
    killer: 3
  - id: 0c53e9468835
    unviable: true
  - id: 0c73da41e172
    killer: 1
  - id: '0e9035184754'
    killer: 1
  - id: 1174c64cbed7
    killer: 5
  - id: 1352da917713
    killer: 2
  - id: 17e2689a67c3
    unviable: true
  - id: 1f41ff5a41b9
    killer: 3
  - id: 20f18dfb4e88
    killer: 7
  - id: 24c61c2e4181
    killer: 6
  - id: 2f976890d2c5
    killer: 0
  - id: 3094a0eab378
    killer: 6
  - id: 445ac43fb8ba
    killer: 3
  - id: 465d9650a61c
    killer: 4
  - id: 483829fba8b2
    killer: 6
  - id: 4e88140c320d
    killer: 1
  - id: 5ef61cfe79ff
    killer: 5
  - id: 641e70795e71
    killer: 4
  - id: 77cd0f5b4c0d
    killer: 4
  - id: 78f7ac7a144d
    killer: 5
  - id: 800ee0120448
    killer: 6
  - id: 8578ecda337b
    killer: 5
  - id: 85c3e6e4e6f3
    killer: 6
  - id: 85ca5a35c0de
    killer: 6
  - id: 88293618f613
    killer: 1
  - id: 8929e816640a
    killer: 3
  - id: 8d9f48fbfa4f
    killer: 5
  - id: 90050c15bb80
    killer: 7
  - id: 94ce4aaec33e
    killer: 3
  - id: 9c9707279e3c
    killer: 5
  - id: a911b979f78e
    killer: 3
  - id: aa7d29c52d20
    killer: 5
  - id: b5e4007a80f1
    killer: 5
  - id: bb234759d1c2
    killer: 1
  - id: bbd951de6a80
    killer: 0
  - id: bd8dea70dd7a
    killer: 3
  - id: c27e8348af00
    killer: 6
  - id: c572cfcf7523
    killer: 4
  - id: c6a2d81862bb
    killer: 1
  - id: c8f072f2b29a
    killer: 5
  - id: cdcc4398f3a6
    killer: 6
  - id: d34fd83645c9
    killer: 6
  - id: da333be71ce8
    killer: 6
  - id: dbb9eeefe93b
    killer: 5
  - id: ea4190da7b31
    killer: 5
  - id: f094e7c1ef46
    killer: 5
  - id: f3474ed1006e
    killer: 5
  - id: f63f46736a5a
    killer: 6
  - id: fb5f968c793f
    killer: 5
  - id: fe5218676a81
    killer: 5
- path: crates/client/src/policy/matcher/syntax.rs
  killers:
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::globs::a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_names_a_folder_covers_all_that_is_in_it
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_would_cover_nothing_is_refused
  - package: countersign
    target: test:client
    test: policy::globs::a_very_deep_path_is_judged_in_one_pass
  - package: countersign
    target: test:client
    test: policy::globs::a_wildcard_spells_out_no_operator_and_no_climb
  - package: countersign
    target: test:client
    test: policy::globs::stars_in_a_class_are_mere_members
  - package: countersign
    target: test:client
    test: policy::globs::two_stars_allow_a_slash_wherever_they_stand
  mutants:
  - id: 015b1f96ece6
    killer: 2
  - id: 01ee89962035
    killer: 4
  - id: 04687ada67ac
    killer: 8
  - id: 111ee70b85d6
    killer: 7
  - id: 134ced84851b
    killer: 2
  - id: 1906eeb95555
    killer: 6
  - id: 1ec77fe8a12c
    killer: 2
  - id: 23732a87bae9
    killer: 0
  - id: 2804613cd51b
    killer: 2
  - id: 2ae005a3f104
    killer: 6
  - id: 36fae5b18a8b
    killer: 0
  - id: 38595b801206
    killer: 4
  - id: 38ab4e2c319d
    killer: 4
  - id: 4a678636b1f8
    killer: 6
  - id: 4d7d42ee3bf2
    killer: 7
  - id: 51deb9e30c81
    killer: 2
  - id: 5cf57e6eee9f
    killer: 2
  - id: 5f405b1f39a8
    killer: 4
  - id: 6160b2e0a2d5
    killer: 7
  - id: 619e2105702c
    killer: 2
  - id: 6fbc625a986f
    killer: 4
  - id: 793117d0d542
    killer: 4
  - id: 7992e7e1e209
    killer: 4
  - id: 7db42d7d5606
    killer: 4
  - id: 80def30e50ad
    killer: 2
  - id: 8aedb3f911e5
    killer: 8
  - id: 9ca3ef0295bd
    killer: 3
  - id: a000c6071c91
    killer: 8
  - id: afe59f5e242d
    killer: 7
  - id: b28f61e909f5
    killer: 1
  - id: b943ac84813d
    killer: 2
  - id: ba3842f8ade5
    killer: 1
  - id: bd7f9cbefbcd
    killer: 6
  - id: be3b91edc20e
    killer: 2
  - id: c5e99014101a
    killer: 7
  - id: ccc4e4106a5b
    killer: 7
  - id: d3be5d8e4847
    killer: 5
  - id: d58ee297c954
    killer: 2
  - id: e508b5cb7d9e
    killer: 2
  - id: e968505fbf25
    killer: 2
  - id: e9cc46df60d6
    killer: 6
  - id: eaacafc287f3
    killer: 2
  - id: efcb049946b4
    killer: 1
- path: crates/client/src/policy/matcher/wide.rs
  killers:
  - package: countersign
    target: test:client
    test: grants::a_grant_that_a_rule_would_override_is_not_offered_and_is_refused
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_glob_also_covers_text_that_is_no_path
  - package: countersign
    target: test:client
    test: policy::globs::a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded
  - package: countersign
    target: test:client
    test: policy::globs::a_name_is_found_in_every_folder
  - package: countersign
    target: test:client
    test: policy::globs::a_path_from_another_place_asks_in_braces_and_behind_a_wildcard_too
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_names_a_folder_covers_all_that_is_in_it
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_would_cover_nothing_is_refused
  - package: countersign
    target: test:client
    test: policy::globs::a_space_at_an_end_counts_only_if_it_is_escaped
  - package: countersign
    target: test:client
    test: policy::globs::what_only_resembles_a_glob_or_a_variable_is_mere_text
  - package: countersign
    target: test:client
    test: policy::globs::wildcards_alone_and_plain_values_cover_no_more_than_they_say
  mutants:
  - id: 04b71577dd3c
    killer: 3
  - id: 04df2dc1cf0c
    killer: 3
  - id: 06d4aef17569
    killer: 0
  - id: 0b1ac00db642
    killer: 5
  - id: 15f4faba328a
    killer: 4
  - id: 16ce5e73693b
    killer: 2
  - id: 1d57835b0247
    killer: 4
  - id: 207be0cd4182
    killer: 4
  - id: 237b1e7eec91
    killer: 9
  - id: 24c6b64cf858
    killer: 1
  - id: 258fa0419875
    killer: 2
  - id: 2943f4faa333
    killer: 10
  - id: 29a3970a9c74
    killer: 3
  - id: 30570092cda5
    killer: 1
  - id: 31ea24b1464f
    killer: 7
  - id: 3356b86d0723
    killer: 9
  - id: 39f7ad30aed9
    killer: 1
  - id: 3c1527c78c7d
    killer: 4
  - id: 41c9ffbac73e
    killer: 5
  - id: 4d9d004c5104
    killer: 7
  - id: 515531cce2a0
    killer: 0
  - id: 54b7bd352c09
    killer: 2
  - id: 5ef458272d84
    killer: 6
  - id: 5fb2f69cfb01
    killer: 1
  - id: 6141768e7c5a
    killer: 8
  - id: 64e2ebff9e93
    killer: 8
  - id: 6851997b0371
    killer: 7
  - id: 6874bd1c3fc9
    killer: 1
  - id: 69e40ef6f026
    killer: 5
  - id: 6b0bbe755838
    killer: 1
  - id: 6bacc3ae29dc
    killer: 9
  - id: 73f4d4ebdcd4
    killer: 3
  - id: 7495aa8407d4
    killer: 10
  - id: 758da593e5c6
    killer: 9
  - id: 7598f5ee2849
    killer: 4
  - id: 8104b04eeb75
    killer: 4
  - id: 8160dde7fd5e
    killer: 5
  - id: 81d8f2b9eab1
    killer: 4
  - id: 8573408e709d
    killer: 5
  - id: 92362875b6b5
    killer: 4
  - id: 9280d53a22e7
    killer: 3
  - id: 92e22cc1cf78
    killer: 1
  - id: 9c31870e430a
    killer: 3
  - id: a0465ad32257
    killer: 3
  - id: a6cf462a8e65
    killer: 2
  - id: a7228a05ded9
    killer: 3
  - id: b209a344bde2
    killer: 1
  - id: b71e9be11f25
    killer: 5
  - id: b7f6c2806cf5
    killer: 3
  - id: be57c88a137f
    killer: 1
  - id: bf9e080ee41c
    killer: 4
  - id: c332aebd0289
    killer: 4
  - id: cf03314e2ff7
    killer: 4
  - id: d086f039a991
    killer: 3
  - id: d4d3f5fb2ed0
    killer: 2
  - id: d6cdc3163882
    killer: 3
  - id: d7c957f2fd0a
    killer: 1
  - id: dd4bcee27079
    killer: 2
  - id: df8afd912a5c
    killer: 3
  - id: e17a34ebd236
    killer: 1
  - id: e3396367a8d5
    killer: 1
  - id: e66e881588c0
    killer: 3
  - id: ec1c31869e34
    killer: 4
  - id: f9ec361909bb
    killer: 3
- path: crates/client/src/policy/matcher.rs
  killers:
  - package: countersign
    target: test:client
    test: batches::a_batch_and_a_condition_are_read_as_the_schema_says
  - package: countersign
    target: test:client
    test: grants::a_grant_that_a_rule_would_override_is_not_offered_and_is_refused
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition
  - package: countersign
    target: test:client
    test: grants::conditions::a_rule_can_allow_a_command_by_its_start_but_not_deny_one
  - package: countersign
    target: test:client
    test: grants::conditions::the_start_of_a_command_covers_one_plain_command_in_the_same_place
  - package: countersign
    target: test:client
    test: grants::settling::questions_that_the_grant_would_not_have_spared_stay_open
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::a_path_from_elsewhere_plainly_misses_an_allow_rule_and_leaves_a_deny_rule_in_doubt
  - package: countersign
    target: test:client
    test: policy::an_explanation_says_what_is_wrong_with_each_argument
  - package: countersign
    target: test:client
    test: policy::conditions::a_choice_of_values_covers_each_of_them_and_no_other
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_glob_also_covers_text_that_is_no_path
  - package: countersign
    target: test:client
    test: policy::globs::a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded
  - package: countersign
    target: test:client
    test: policy::globs::a_name_is_found_in_every_folder
  - package: countersign
    target: test:client
    test: policy::matchers::a_deny_rule_sees_through_backslashes_doubled_slashes_and_the_case_of_a_path_that_climbs
  - package: countersign
    target: test:client
    test: policy::matchers::a_deny_rule_that_is_read_both_as_text_and_as_a_glob_asks_if_either_reading_is_in_doubt
  - package: countersign
    target: test:client
    test: policy::matchers::equals_compares_values_of_one_type
  mutants:
  - id: 00236379cdf5
    killer: 4
  - id: 00eb69a48571
    killer: 16
  - id: 014fad0d31d9
    killer: 5
  - id: 03e82fdc55d9
    killer: 3
  - id: 05d3efa02a56
    killer: 17
  - id: 0d2847501b6d
    killer: 0
  - id: 1e2140872c1a
    killer: 17
  - id: 20131f20e1ef
    killer: 7
  - id: 21ef778044e0
    killer: 17
  - id: 2732f5b2841b
    killer: 3
  - id: 28e628a4c9f9
    killer: 7
  - id: 294813006af8
    killer: 14
  - id: 294cd7a64d2e
    unviable: true
  - id: 2bd17f0851f8
    killer: 17
  - id: 2e6f17d014d5
    killer: 14
  - id: 32d606aed25d
    killer: 17
  - id: 3665e63317b4
    killer: 13
  - id: 37b47f906f1d
    killer: 14
  - id: 385403be7f9d
    killer: 1
  - id: 3a5e69e615ce
    killer: 11
  - id: 3b1d4a02b7c5
    killer: 6
  - id: 3c5fe888829c
    killer: 7
  - id: 43c96bdd0adf
    killer: 5
  - id: 4b6c9b18899c
    killer: 2
  - id: 4bef97908012
    killer: 5
  - id: 5362fe7c45bd
    killer: 6
  - id: 5532026eee2b
    killer: 7
  - id: 5cd9e4c3b167
    killer: 2
  - id: 66a3811949ee
    killer: 2
  - id: 763308b4c4c0
    killer: 9
  - id: 8136df94e4f6
    killer: 7
  - id: 8173fb3ddfab
    killer: 17
  - id: 830a69fa22c8
    killer: 11
  - id: 8562515baf6e
    killer: 2
  - id: 8a0c3d8f01d0
    killer: 17
  - id: 8a88c59f9ca5
    killer: 0
  - id: 9b3535862462
    killer: 11
  - id: 9caca5000c2c
    killer: 17
  - id: 9fd2547b0f53
    killer: 2
  - id: a2d9c2e7393a
    killer: 12
  - id: a3b151c40509
    killer: 9
  - id: a65527058f75
    killer: 1
  - id: a6ab456cb533
    killer: 13
  - id: a8ad0f673d2b
    killer: 17
  - id: aebc0edd48cd
    killer: 1
  - id: aee830c64d0a
    killer: 7
  - id: ba169d74a436
    killer: 1
  - id: be7552103932
    killer: 1
  - id: bfba31bf26ac
    killer: 7
  - id: bfcb9a4a3264
    killer: 17
  - id: c0afbc315e3e
    killer: 8
  - id: d5b063e959ef
    killer: 7
  - id: d62ce5192571
    killer: 17
  - id: d62d2d34a246
    killer: 14
  - id: d7f4fcc77751
    killer: 2
  - id: dc44de828009
    killer: 2
  - id: de3061fdd097
    killer: 2
  - id: de403e8b6181
    killer: 1
  - id: e363e188d944
    killer: 17
  - id: e6172f9b6d21
    killer: 13
  - id: ecc76bb71095
    killer: 15
  - id: ee71d5d77bea
    killer: 1
  - id: f1a93f4a6d55
    killer: 6
  - id: faf9a5ac6030
    killer: 10
  - id: ffae27a25a48
    unviable: true
- path: crates/client/src/policy/path.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: policy::path::tests::windows_drops_what_ends_a_name_and_may_take_a_short_name_for_any
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_folder_covers_only_paths_that_plainly_lie_in_it
  - package: countersign
    target: test:client
    test: grants::conditions::every_path_of_a_move_or_a_list_must_lie_in_its_folder
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::a_path_from_elsewhere_plainly_misses_an_allow_rule_and_leaves_a_deny_rule_in_doubt
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_glob_also_covers_text_that_is_no_path
  - package: countersign
    target: test:client
    test: policy::globs::a_path_from_another_place_asks_in_braces_and_behind_a_wildcard_too
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_would_cover_nothing_is_refused
  - package: countersign
    target: test:client
    test: policy::globs::what_only_resembles_a_glob_or_a_variable_is_mere_text
  - package: countersign
    target: test:client
    test: policy::matchers::under_compares_the_components_of_a_path
  mutants:
  - id: 04e099f11e46
    killer: 0
  - id: 0959c4dfefe2
    killer: 2
  - id: 09e2c833ec08
    killer: 1
  - id: 164ca9296031
    killer: 0
  - id: 16b942e8a608
    killer: 1
  - id: 1a577597674b
    killer: 1
  - id: 2243a24f7df4
    killer: 1
  - id: 24f887cb967b
    killer: 4
  - id: 27dd67e4f116
    killer: 8
  - id: 2dc399f2dc62
    killer: 4
  - id: 2e26ce64149e
    killer: 8
  - id: 2f22cf43b766
    killer: 1
  - id: 305d3285c3f6
    killer: 4
  - id: 37f167cacd21
    killer: 1
  - id: 3807893941c5
    killer: 0
  - id: 399fce9a8fb2
    killer: 0
  - id: 3b6db72ae7c9
    killer: 7
  - id: 3ce7e3a07b52
    killer: 9
  - id: 44ec7b318036
    killer: 5
  - id: 48b58a0a3111
    killer: 0
  - id: 4d399ccafce4
    killer: 4
  - id: 4e9eeeba1a41
    killer: 1
  - id: 51e5e8793b02
    killer: 8
  - id: 54dd5007ffb3
    killer: 1
  - id: 56501e7d411f
    killer: 7
  - id: 59c98f4cefe9
    killer: 5
  - id: 5cbe9d0bbb3a
    killer: 1
  - id: 5e4ec1745cbf
    killer: 1
  - id: 60d6df6e2905
    killer: 1
  - id: 64f77f5e075d
    killer: 8
  - id: 6541a86abbc2
    killer: 10
  - id: 68fd6ad27a25
    killer: 4
  - id: 72dd3a12ca47
    killer: 0
  - id: 765243cf2f3c
    killer: 1
  - id: 7ad58af549b1
    killer: 5
  - id: 7e0683240c7c
    killer: 1
  - id: 7fea3b86e927
    killer: 1
  - id: 92681305d326
    killer: 10
  - id: 931cba7f910a
    killer: 1
  - id: 958ffa83bd5c
    killer: 1
  - id: a1943538ad97
    killer: 0
  - id: a2e8722aef81
    killer: 1
  - id: ad2a56322407
    killer: 0
  - id: b2702e907261
    killer: 1
  - id: befcf7423470
    killer: 4
  - id: bf8a00edee14
    killer: 4
  - id: c5afebbcafc8
    killer: 6
  - id: c7c1b019949d
    killer: 1
  - id: c8bbff72d3c8
    killer: 8
  - id: d0f0fef50a06
    killer: 0
  - id: d393f1d814dd
    killer: 3
  - id: e890805e8534
    killer: 7
  - id: e9e570ef3bed
    killer: 1
  - id: f94265158ee1
    killer: 8
  - id: fd72412e4a2b
    killer: 0
- path: crates/client/src/policy/rule.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::a_path_from_elsewhere_plainly_misses_an_allow_rule_and_leaves_a_deny_rule_in_doubt
  - package: countersign
    target: test:client
    test: policy::a_rule_about_a_tool_or_an_argument_that_does_not_exist_gets_a_warning
  - package: countersign
    target: test:client
    test: policy::a_rule_sees_the_argument_that_an_equivalent_call_covers
  - package: countersign
    target: test:client
    test: policy::a_servers_tool_is_allowed_only_by_its_full_name_and_denied_by_any
  - package: countersign
    target: test:client
    test: policy::an_equivalent_call_brings_only_the_deny_and_ask_rules_of_its_own_tool
  - package: countersign
    target: test:client
    test: policy::an_explanation_names_the_rule_that_decides_and_how_each_other_fares
  - package: countersign
    target: test:client
    test: policy::an_outlook_gives_the_usual_decision_and_the_rules_that_may_change_it
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::file::whatever_is_not_understood_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_rule_for_a_server_covers_its_tools
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_would_cover_nothing_is_refused
  - package: countersign
    target: test:client
    test: policy::matchers::a_file_systems_other_name_for_a_path_does_not_pass_a_deny_rule
  mutants:
  - id: 07ad3cfbfc9d
    killer: 6
  - id: 0923b56c0ee6
    unviable: true
  - id: 0aa0e828463d
    killer: 2
  - id: 26810cca87a9
    killer: 2
  - id: 2da33fcc8b17
    killer: 13
  - id: 3bccdf1fd65d
    killer: 2
  - id: 5ff79c8d37fe
    killer: 10
  - id: 6720c467da9b
    killer: 2
  - id: 67feb1d816fc
    killer: 13
  - id: 6a75296d04b8
    killer: 0
  - id: 6d8f588b5b15
    killer: 14
  - id: 7bcfdccfba56
    killer: 13
  - id: 80e805767da8
    killer: 2
  - id: 8cace16fe02d
    killer: 8
  - id: 8d22c742c1df
    killer: 1
  - id: 8e9d985dc050
    killer: 12
  - id: 9e7dc396138f
    killer: 9
  - id: afd0499f227a
    unviable: true
  - id: b2647152a2d4
    killer: 8
  - id: b31604e774fd
    killer: 7
  - id: b5317a965e8f
    killer: 0
  - id: bc731b0f1409
    killer: 4
  - id: c618b6569697
    killer: 11
  - id: d2a3821aa5a5
    killer: 13
  - id: dbfafb5aad6f
    killer: 11
  - id: dc8f7afaae8c
    killer: 4
  - id: df8d805c5746
    killer: 5
  - id: e36318ff8c2b
    killer: 9
  - id: e6c66049e70e
    killer: 4
  - id: eb2acc4e28f7
    killer: 1
  - id: f13110c31d8b
    killer: 6
  - id: f1d0bfdd9389
    killer: 9
  - id: f5f7b5c840bd
    killer: 3
  - id: f77024bc4ab0
    killer: 1
  - id: fa714affdb91
    killer: 4
- path: crates/client/src/policy/written.rs
  killers:
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_condition_that_does_not_cover_its_own_call_is_refused
  - package: countersign
    target: test:client
    test: grants::conditions::a_rule_can_allow_a_command_by_its_start_but_not_deny_one
  - package: countersign
    target: test:client
    test: policy::file::a_character_that_cannot_be_seen_makes_no_deny_rule_miss
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::file::whatever_is_not_understood_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::rules_that_are_written_as_json_hold_and_a_faulty_one_is_named
  mutants:
  - id: 0167c2d0b48c
    killer: 6
  - id: 062d27b98caa
    killer: 4
  - id: 0ae81b510db6
    killer: 1
  - id: 1147451b35e8
    killer: 0
  - id: 11a1799ba500
    killer: 4
  - id: 15e45a32aa23
    killer: 2
  - id: 1a9470c941a8
    killer: 5
  - id: 329425dff10d
    killer: 1
  - id: 41cfd20d3318
    killer: 5
  - id: 4ae57ada0a64
    killer: 5
  - id: 5893d6aad9f9
    killer: 0
  - id: 6c89646896a7
    killer: 1
  - id: 712da942853c
    killer: 1
  - id: 7f6d6e40acef
    killer: 1
  - id: 84e67e81aedd
    killer: 0
  - id: 99318015968f
    killer: 1
  - id: 9958d36f8c6e
    killer: 5
  - id: 9eebb8e68dc6
    killer: 4
  - id: ae6cbff38a7d
    killer: 4
  - id: b01b42b282ae
    killer: 0
  - id: b169f897f9dd
    killer: 7
  - id: bb09d1a55acc
    killer: 0
  - id: bfa342f8d199
    killer: 6
  - id: ce1db6b95138
    killer: 0
  - id: d3867ecb7519
    killer: 3
  - id: d4e08e7c5120
    killer: 5
  - id: d6f4b41d9f77
    killer: 1
  - id: d7ec1fc85b3e
    killer: 3
  - id: df0a72bf9cea
    killer: 1
  - id: e77561b99b9c
    killer: 4
  - id: eb244a0630ac
    killer: 5
- path: crates/client/src/policy.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: arguments::a_schema_that_takes_anything_still_gets_an_exact_object
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition
  - package: countersign
    target: test:client
    test: grants::the_outlook_names_sensitive_calls_where_they_are_an_exception
  - package: countersign
    target: test:client
    test: live_policy::a_deny_rule_that_comes_while_a_start_is_being_saved_stops_an_unchanged_tool
  - package: countersign
    target: test:client
    test: policy::a_rule_about_a_tool_or_an_argument_that_does_not_exist_gets_a_warning
  - package: countersign
    target: test:client
    test: policy::file::a_character_that_cannot_be_seen_makes_no_deny_rule_miss
  - package: countersign
    target: test:client
    test: policy::file::a_file_reads_the_same_however_it_was_saved
  - package: countersign
    target: test:client
    test: policy::only_a_deny_or_ask_rule_that_applies_is_a_restriction
  - package: countersign
    target: test:client
    test: policy::rules_that_are_written_as_json_hold_and_a_faulty_one_is_named
  mutants:
  - id: 070589bff5f8
    killer: 7
  - id: 0d7674147d77
    killer: 4
  - id: 1b4b871434fb
    killer: 3
  - id: 2092d4170706
    killer: 8
  - id: 36cef19f40f0
    killer: 9
  - id: 36db650bfbdb
    killer: 10
  - id: 432a6ff669c1
    killer: 6
  - id: 4bcb98760e8d
    killer: 9
  - id: 6b8ce891440d
    unviable: true
  - id: 6c6515271335
    killer: 0
  - id: 7d5fde187338
    killer: 1
  - id: aeae8303f4a9
    killer: 8
  - id: b9a88a1c561f
    killer: 3
  - id: c092dbb8f028
    killer: 7
  - id: c3453f043e1a
    killer: 8
  - id: ca5a54c33c79
    killer: 4
  - id: ca8cffdf55ad
    killer: 6
  - id: ca9a289dec3c
    unviable: true
  - id: cd08b5a1e6d2
    killer: 5
  - id: de2c2ebfdccf
    unviable: true
  - id: df346d8b1183
    killer: 4
  - id: e35699937399
    killer: 7
  - id: e4fe6cd344e7
    killer: 0
  - id: ee98a222fbc9
    unviable: true
  - id: f165e2712d34
    unviable: true
  - id: f69578a56928
    unviable: true
  - id: f8c0d0a0a1a1
    killer: 2
  - id: fc4638a207c3
    killer: 6
  - id: fe444b8612d6
    unviable: true
- path: crates/client/src/thread/advance.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: branches::an_encrypted_value_on_another_branch_goes_to_no_other_agent
  - package: countersign
    target: test:client
    test: tools::a_turn_has_a_limit_of_runs_and_a_retry_renews_it
  mutants:
  - id: 07fa01247519
    killer: 3
  - id: 420e62af5e37
    killer: 6
  - id: 51f13ae26ffd
    killer: 0
  - id: 5d151f8a0697
    killer: 1
  - id: 635b26423052
    killer: 1
  - id: 7be760b6a560
    killer: 4
  - id: 8e4a91536ebc
    killer: 3
  - id: 9bcb173812ce
    killer: 5
  - id: 9bfd0f2b6a3f
    killer: 3
  - id: 9c9ee44f5e9a
    unviable: true
  - id: 9f967b0314ea
    killer: 4
  - id: b6ee2672c238
    killer: 0
  - id: e01d00716407
    killer: 3
  - id: fbe329d0d3e5
    killer: 0
  - id: fdb99603faf0
    killer: 2
- path: crates/client/src/thread/agent.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: thread::checkpoint::tests::a_change_to_what_the_fold_holds_comes_with_a_new_form
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::an_expired_question_cannot_be_resolved_and_is_sent_as_cancelled
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_card_names_each_other_way_in_which_the_agent_states_the_call
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_denied_call_that_the_agent_asks_about_again_is_still_open
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_failure_says_so_if_a_retry_would_send_a_yes_again
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_call_in_metadata_is_shown_unless_it_is_ours_or_in_doubt
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_several_calls_shows_them_all_and_decides_them_all
  - package: countersign
    target: test:client
    test: agent_questions::forms::approve_and_deny_take_the_shape_that_the_schema_gives_them
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::an_answer_that_may_have_arrived_is_in_no_later_request
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_answer_that_the_agent_took_before_its_error_is_not_asked_for_or_warned_of_again
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_error_after_a_reply_is_no_refusal_and_a_denied_call_stays_denied
  - package: countersign
    target: test:client
    test: agent_questions::refusals::the_question_is_open_again_and_nothing_goes_until_the_person_decides
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_second_round_of_questions_is_answered_alone
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_answer_that_never_got_through_goes_with_every_retry
  - package: countersign
    target: test:client
    test: agent_questions::resuming::writing_on_withdraws_an_unsent_answer_since_any_may_be_a_yes
  - package: countersign
    target: test:client
    test: expiry::exactly_the_questions_that_were_due_stay_expired
  mutants:
  - id: 00252e92e218
    killer: 1
  - id: 04f4e299748b
    killer: 4
  - id: 141baa8417ef
    killer: 21
  - id: 1a1f738a464b
    unviable: true
  - id: 1b5bda1cf839
    killer: 15
  - id: 21fd2bc6387b
    killer: 2
  - id: 225a1e1f021d
    killer: 6
  - id: 22a6ebd9fc30
    killer: 0
  - id: 288e616bbad3
    killer: 5
  - id: 2cb8363edad6
    unviable: true
  - id: 2d87ab8180ed
    killer: 12
  - id: 33537e379484
    killer: 1
  - id: 384453bb230b
    killer: 11
  - id: 392786f8a06b
    killer: 8
  - id: 3cb6a09b8b57
    killer: 9
  - id: 3d4951ef2bfa
    killer: 13
  - id: 3ed387d7ea05
    killer: 7
  - id: 44b3c974b5ee
    killer: 21
  - id: 4d5653eeb5aa
    killer: 21
  - id: '533857805e87'
    unviable: true
  - id: 54059839f15d
    killer: 13
  - id: 5515ce2a9faf
    killer: 5
  - id: 55ce22da6280
    unviable: true
  - id: 57c9afee2777
    killer: 4
  - id: 5b17bb11c2ac
    killer: 14
  - id: 5b191c76b362
    killer: 8
  - id: 5c85ad309a23
    killer: 22
  - id: 5e4bc6572af8
    killer: 21
  - id: 61bd4714a642
    killer: 4
  - id: 66f1c9c9b71d
    killer: 3
  - id: 6bcc6b3ff84d
    killer: 19
  - id: 6d962837275c
    unviable: true
  - id: 7207734bfd3b
    killer: 1
  - id: 74557084e82c
    unviable: true
  - id: 781f3b4f40c5
    killer: 1
  - id: 7d809709255a
    killer: 1
  - id: 7d8d38532973
    killer: 17
  - id: 7e41c41105fd
    killer: 22
  - id: 7eaeffe7d46a
    killer: 8
  - id: 802ffef2317b
    killer: 8
  - id: 820d3c98bd0c
    killer: 8
  - id: 8ae0d8e938d0
    killer: 3
  - id: 8bffcc4084c4
    unviable: true
  - id: 8df2295186f7
    unviable: true
  - id: 8ee5680e5539
    killer: 1
  - id: 90162fc8500f
    killer: 8
  - id: 909d02be53cb
    killer: 1
  - id: 9e8f742566b3
    unviable: true
  - id: a1dfc870a8fd
    killer: 18
  - id: a3bc4917bd79
    killer: 22
  - id: aaeab1853a70
    killer: 10
  - id: ab308c260f51
    killer: 3
  - id: bb1890ac484b
    killer: 1
  - id: c002139e39e2
    killer: 3
  - id: c0fa2a886e27
    killer: 8
  - id: c886b68ca8eb
    killer: 13
  - id: cc5285a92a0f
    killer: 8
  - id: cf48a0cd6709
    killer: 3
  - id: cf5b7986c4f4
    killer: 3
  - id: d03c5daebb48
    killer: 8
  - id: d0f44ddee0e9
    killer: 16
  - id: d2cdbc25d90e
    killer: 5
  - id: d5414d0e3cc2
    killer: 20
  - id: dc02618e8b48
    killer: 15
  - id: e03fd5a57446
    killer: 3
  - id: e418eea36593
    killer: 8
  - id: e6647fb5278c
    killer: 3
  - id: e67ec37506eb
    killer: 13
  - id: e7d955b95001
    killer: 6
  - id: ed7ed26a32a5
    killer: 13
  - id: ef11557ad8dd
    unviable: true
  - id: f1f88d61701e
    killer: 1
  - id: f28b2a41c7e7
    killer: 2
  - id: f47458e7f8be
    killer: 20
  - id: f4c23b3a4f46
    killer: 19
  - id: f92f23682b49
    killer: 3
  - id: fc7fd40ed83d
    killer: 13
  - id: fdbf8b2e3cbc
    killer: 21
- path: crates/client/src/thread/answer.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_question_that_is_no_approval_takes_no_denial
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_may_carry_an_edit_that_the_agent_offered_and_the_audit_has_it
  - package: countersign
    target: test:client
    test: agent_questions::an_edit_is_refused_if_the_agent_might_ignore_it
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_denied_call_that_the_agent_asks_about_again_is_still_open
  - package: countersign
    target: test:client
    test: agent_questions::approvals::an_edit_may_be_offered_in_a_branch_of_the_schema_and_must_be_an_object
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_clear_answer_goes_as_it_is_and_the_audit_keeps_it
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_on_interrupt_event_is_a_question_whose_cancellation_is_false
  - package: countersign
    target: test:client
    test: agent_questions::forms::neither_is_offered_where_yes_is_unclear_or_needs_more
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_second_round_of_questions_is_answered_alone
  - package: countersign
    target: test:client
    test: agent_questions::written::agno_may_be_given_a_result_since_it_pauses_for_one_as_for_an_approval
  - package: countersign
    target: test:client
    test: agent_questions::written::an_unclear_decision_is_refused_with_the_reason_and_a_clear_one_is_then_sent
  mutants:
  - id: 00440a78a253
    unviable: true
  - id: 0a70fa118b3a
    killer: 9
  - id: 10125b704705
    killer: 4
  - id: 16c1f895e75a
    killer: 5
  - id: 1c0d5ac5a088
    killer: 0
  - id: 250b61550ac5
    killer: 7
  - id: 2920c4f62e41
    killer: 11
  - id: 2994c795ff90
    killer: 1
  - id: 2a89fb69fcc7
    killer: 3
  - id: 2c9c520f2004
    killer: 8
  - id: 39044b0c56d5
    killer: 14
  - id: 4af44fc35032
    killer: 9
  - id: 502dd17e501b
    killer: 4
  - id: 61db1426d7f8
    killer: 15
  - id: 63d2591368d6
    killer: 9
  - id: 7c9dfd88043c
    killer: 9
  - id: 815cacac0628
    unviable: true
  - id: 85b7ec33fa92
    killer: 4
  - id: 9c8bfb287ba3
    killer: 0
  - id: a145f8435195
    killer: 4
  - id: b41e78a22e08
    killer: 2
  - id: b8daf6a8f34e
    killer: 11
  - id: cc8934dd29bb
    killer: 12
  - id: d170c7422ac1
    killer: 5
  - id: d2b6d4604203
    killer: 6
  - id: dd6fd55f0508
    killer: 6
  - id: e0e5573ac08a
    killer: 13
  - id: e1a407353dd0
    killer: 5
  - id: e2180784de08
    unviable: true
  - id: e2e490aa9ce6
    killer: 10
  - id: ed10ba15e101
    killer: 2
  - id: ee0f1cf20590
    killer: 4
  - id: f302fd32d789
    killer: 9
  - id: fd74d54ef33b
    killer: 3
- path: crates/client/src/thread/asking.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_card_names_each_other_way_in_which_the_agent_states_the_call
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::arguments_that_metadata_gives_as_text_are_shown_as_their_value
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_call_in_metadata_is_shown_unless_it_is_ours_or_in_doubt
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_one_call_is_about_the_streamed_call_with_the_same_arguments
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_several_calls_shows_them_all_and_decides_them_all
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_event_that_holds_only_a_question_and_its_schema_shows_just_the_question
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_on_interrupt_event_is_a_question_whose_cancellation_is_false
  - package: countersign
    target: test:client
    test: agent_questions::made_up::a_call_is_left_out_of_the_history_only_if_it_names_the_approvals_call_and_tool
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_confirmation_cannot_pose_as_the_approval_of_a_local_tool
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  mutants:
  - id: 007280f8515a
    killer: 11
  - id: 0d35f351f501
    killer: 3
  - id: 1866435f182b
    killer: 5
  - id: 18af04379da0
    killer: 2
  - id: 2065cb2cd487
    killer: 8
  - id: 2ba315028bd1
    killer: 10
  - id: 30b4ffb761de
    unviable: true
  - id: 3170b95a72bc
    killer: 7
  - id: 38d9f363216e
    killer: 10
  - id: 3a284f6cc7a1
    killer: 9
  - id: 451e4edd4347
    killer: 9
  - id: 4a144430a80f
    killer: 12
  - id: 5a2ec5e9b112
    killer: 11
  - id: 5bd7ced532da
    killer: 3
  - id: 72b07df8ffdc
    killer: 7
  - id: 773563d4b62e
    killer: 4
  - id: 7b034f9525cc
    killer: 7
  - id: 80efe62d3b92
    killer: 5
  - id: 88eba27fc1ea
    killer: 12
  - id: 89a45c5be668
    killer: 3
  - id: 909a26626571
    killer: 10
  - id: 932ef78dd454
    killer: 6
  - id: 9455a20bc76d
    killer: 7
  - id: 95279607ea81
    killer: 9
  - id: 9ea938a2311b
    killer: 12
  - id: cb4008af52c3
    killer: 2
  - id: d18f0f907643
    killer: 0
  - id: d7471bc17c8e
    killer: 2
  - id: e1b6c20ef342
    killer: 12
  - id: e41f62f13b43
    killer: 0
  - id: f260a83cdfcd
    killer: 9
  - id: f98bf88699b8
    killer: 1
- path: crates/client/src/thread/audit.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_clear_answer_goes_as_it_is_and_the_audit_keeps_it
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_one_call_is_about_the_streamed_call_with_the_same_arguments
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_on_interrupt_event_is_a_question_whose_cancellation_is_false
  - package: countersign
    target: test:client
    test: agent_questions::forms::approve_and_deny_take_the_shape_that_the_schema_gives_them
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::refusals::the_question_is_open_again_and_nothing_goes_until_the_person_decides
  - package: countersign
    target: test:client
    test: arguments::a_rule_decides_without_waiting_for_a_lookup_and_the_audit_names_it
  - package: countersign
    target: test:client
    test: audit::a_call_that_a_crash_cut_off_shows_its_start_and_an_unknown_outcome
  - package: countersign
    target: test:client
    test: audit::a_later_call_with_the_same_id_and_tool_has_an_entry_of_its_own
  - package: countersign
    target: test:client
    test: audit::a_stop_names_the_person_and_is_no_denial_that_a_retry_would_repeat
  - package: countersign
    target: test:client
    test: audit::an_agents_own_call_names_the_branch_that_it_was_asked_about_on
  - package: countersign
    target: test:client
    test: audit::an_edited_call_shows_what_was_proposed_shown_and_run_and_by_whose_word
  - package: countersign
    target: test:client
    test: history::branches::a_new_branch_shows_who_approved_the_agents_calls_only_up_to_its_fork
  - package: countersign
    target: test:client
    test: history::unanswered::a_denial_is_not_lent_to_a_later_call_with_the_id_of_its_confirmation
  - package: countersign
    target: test:client
    test: history::unanswered::a_denial_whose_run_broke_off_is_the_result_of_the_call_and_of_its_confirmation
  mutants:
  - id: 016d12583347
    killer: 0
  - id: 17ea15e4db9a
    killer: 0
  - id: 1c0348ea04cd
    killer: 14
  - id: 22bf0793903a
    killer: 15
  - id: 2346e1ad1aed
    killer: 0
  - id: 253bc6387ee7
    killer: 0
  - id: 2a979697b76e
    killer: 7
  - id: 2c04db35dae0
    killer: 15
  - id: 2e92e261a22a
    killer: 12
  - id: 300a5c91e342
    killer: 0
  - id: 31e5e59d9c1b
    killer: 12
  - id: 3932c9991afc
    killer: 1
  - id: 3f8a5e4c797f
    unviable: true
  - id: 3faf3c3c6d65
    killer: 8
  - id: 3fd48b6af083
    killer: 15
  - id: 41f7abdb20ba
    killer: 13
  - id: 438a334c474c
    killer: 0
  - id: 454cb753f624
    killer: 8
  - id: 4acd44da72ad
    killer: 0
  - id: 520e05cfd13e
    killer: 0
  - id: 53a0128b77a3
    killer: 0
  - id: 53c6623e006c
    killer: 1
  - id: 5b5fd08ae88d
    killer: 13
  - id: 5e13eb78f701
    unviable: true
  - id: 5e533fdeb62f
    killer: 2
  - id: 674894a2dbcd
    killer: 0
  - id: 697a79cd5f6f
    killer: 1
  - id: 6b5f351c08cb
    killer: 10
  - id: 714d570e1a74
    killer: 9
  - id: 84542c74a807
    killer: 4
  - id: 86ff3cc391e7
    killer: 0
  - id: 886648150d48
    killer: 15
  - id: 891d878ce4e2
    killer: 4
  - id: 8d0b221771b8
    unviable: true
  - id: 8d4244c8c1f8
    unviable: true
  - id: 901b0064b0de
    killer: 0
  - id: 97262247482b
    killer: 0
  - id: 98392d39a33b
    killer: 12
  - id: 98ccb9b75bcb
    killer: 0
  - id: 993684e5c22d
    killer: 10
  - id: 9e6e3a86247d
    unviable: true
  - id: ac0cae81a946
    unviable: true
  - id: b03705a74b68
    killer: 0
  - id: b7d6484ff3d0
    killer: 10
  - id: b96b7c0989af
    killer: 6
  - id: bb2979c932d6
    killer: 4
  - id: bc19f6fc86e8
    killer: 0
  - id: bd4a72102fe0
    unviable: true
  - id: c0c8e9406973
    killer: 3
  - id: c779189641b3
    killer: 4
  - id: cb0ad898245e
    killer: 0
  - id: d1f93f8abbb5
    killer: 15
  - id: dee01444dabc
    killer: 4
  - id: e11b9083c2b1
    killer: 0
  - id: e1c809d6601d
    killer: 11
  - id: e41c938f3f5c
    killer: 1
  - id: e5ebf39e7135
    killer: 4
  - id: e68dff975d2b
    killer: 0
  - id: eaab7442fc60
    killer: 15
  - id: eb88b5004c7a
    killer: 0
  - id: ed9776294a86
    killer: 4
  - id: ee33ead6fc1d
    killer: 0
  - id: eea7a618d8e3
    killer: 2
  - id: f2f64069e0ba
    killer: 4
  - id: f4054e315e30
    killer: 5
  - id: f4f47970aa37
    killer: 0
  - id: f863627bc033
    killer: 1
  - id: f97d5ca0a858
    killer: 13
  - id: f9f10b49d31e
    killer: 4
  - id: fa095511514f
    killer: 0
  - id: ff1114d20e91
    unviable: true
- path: crates/client/src/thread/branches.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: branches::a_command_that_cannot_go_back_says_why_and_writes_nothing
  - package: countersign
    target: test:client
    test: branches::a_message_that_the_agent_renamed_can_be_edited
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::an_attached_text_file_is_no_part_of_a_title_or_of_a_branchs_prompt
  - package: countersign
    target: test:client
    test: branches::an_edit_drops_all_that_followed_and_regenerating_then_keeps_the_edit
  - package: countersign
    target: test:client
    test: branches::an_edit_of_the_text_keeps_the_attachments_and_parts_replace_them
  - package: countersign
    target: test:client
    test: branches::each_answer_records_its_model_which_is_told_how_often_it_has_tried
  - package: countersign
    target: test:client
    test: branches::regenerating_asks_again_without_the_old_answer_and_keeps_that_on_its_branch
  - package: countersign
    target: test:client
    test: history::branches::a_branch_is_dated_by_the_start_of_its_latest_turn
  - package: countersign
    target: test:client
    test: history::branches::an_agent_that_answers_the_words_from_before_an_edit_is_reported_once_in_the_turn
  - package: countersign
    target: test:client
    test: history::branches::an_agent_that_rewords_the_messages_of_a_thread_with_one_branch_is_not_reported
  - package: countersign
    target: test:client
    test: output::a_turn_that_made_a_call_is_kept_when_its_answer_does_not_fit_and_can_be_regenerated
  - package: countersign
    target: test:client
    test: records::a_record_that_leaves_a_branch_in_a_run_or_with_a_question_open_is_damage
  mutants:
  - id: 062b446ff832
    killer: 1
  - id: '123477459989'
    killer: 3
  - id: 139e0b9f77d6
    killer: 6
  - id: 1400f68ff0c0
    killer: 3
  - id: 2175a7a58857
    killer: 3
  - id: 2471fd14e2d0
    killer: 8
  - id: 266c94c06876
    killer: 2
  - id: 289f3188783e
    killer: 2
  - id: 28a7d20041ad
    killer: 5
  - id: 2e1a267d3a3a
    killer: 9
  - id: 2e95826c5129
    killer: 5
  - id: 310e8b8ba08d
    killer: 7
  - id: 417b64868889
    killer: 8
  - id: 4fe32b0e4df6
    killer: 5
  - id: 5caaae263f68
    unviable: true
  - id: 639d8e625465
    killer: 3
  - id: 65e0d1541b64
    killer: 1
  - id: 67ddabd04ed0
    killer: 1
  - id: 6969220ed01b
    killer: 5
  - id: 6de8863c83b6
    killer: 5
  - id: 726c42d28aab
    killer: 11
  - id: 7648b64f3a50
    killer: 4
  - id: 7fb05ce58a2a
    killer: 5
  - id: 83d05bfecf44
    killer: 1
  - id: 84e0e0008fb6
    killer: 10
  - id: 8647ef2519a8
    killer: 5
  - id: 86a89c6f28ef
    killer: 3
  - id: 8848e4f7e78a
    killer: 3
  - id: 8ece728f2e5f
    killer: 8
  - id: 8f3007da92f9
    killer: 6
  - id: 90de5c4a29ff
    killer: 0
  - id: 932b1a23a455
    killer: 5
  - id: a5a07c71f029
    killer: 4
  - id: a748c1745f09
    killer: 3
  - id: a79eff57d5c2
    killer: 5
  - id: a81b0c917dd4
    killer: 7
  - id: aa28bd11297e
    killer: 3
  - id: c09ac9e3c2d3
    killer: 3
  - id: cb2368170031
    unviable: true
  - id: d2ee87440087
    killer: 8
  - id: d92e28da4c2e
    killer: 12
  - id: dc0a5d7ff047
    killer: 13
  - id: e986a3952fbe
    killer: 3
  - id: eb40b8426520
    unviable: true
  - id: f8c86cd8aa5d
    killer: 7
  - id: fd6a68b804b2
    killer: 5
- path: crates/client/src/thread/briefing.rs
  killers:
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_is_about_what_was_typed_and_goes_before_an_attachment
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_is_given_again_once_a_long_reply_has_followed_it
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_stays_in_front_of_its_message_for_the_model_and_is_in_no_view
  - package: countersign
    target: test:client
    test: bridge::briefing::a_message_that_the_model_has_seen_gets_no_new_briefing
  mutants:
  - id: 2612befe8c98
    killer: 0
  - id: 33ff8085062b
    killer: 3
  - id: 41705472f845
    killer: 0
  - id: 4512a4d6213c
    killer: 0
  - id: 4df97ff66b59
    killer: 1
  - id: 5037f7dc5590
    killer: 0
  - id: 527f761bdf7d
    killer: 0
  - id: 5c0ac29582ee
    killer: 1
  - id: 89f9cbaa1bfa
    killer: 3
  - id: 9d7f7cf1faf6
    killer: 1
  - id: ac48bbd3687e
    killer: 1
  - id: aebfd3ef50aa
    killer: 0
  - id: c46100e8010e
    unviable: true
  - id: d98d711b41a2
    killer: 0
  - id: df5b6b85694a
    killer: 2
  - id: e2831b04ddeb
    killer: 0
  - id: e5f3c828ad8d
    killer: 1
  - id: f479049306dd
    killer: 1
- path: crates/client/src/thread/checkpoint.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::branches_survive_a_restart_and_switching_stores_no_copy_of_them
  - package: countersign
    target: test:client
    test: formats::branches_and_a_queue_stored_in_format_2_open_whole_and_go_on
  - package: countersign
    target: test:client
    test: growth::a_checkpoint_that_is_damaged_or_of_other_records_is_passed_over
  - package: countersign
    target: test:client
    test: growth::a_large_checkpoint_is_not_written_again_for_a_small_change_by_the_client_that_wrote_it
  - package: countersign
    target: test:client
    test: growth::a_large_checkpoint_is_not_written_again_for_a_small_change_even_after_a_restart
  - package: countersign
    target: test:client
    test: growth::snapshots_are_stored_as_what_they_changed_and_opening_reads_only_the_latest_records
  - package: countersign
    target: test:client
    test: growth::switching_back_to_a_long_branch_reads_only_its_latest_records
  mutants:
  - id: 05bb4f50f789
    killer: 7
  - id: 06000c66c319
    killer: 2
  - id: 0629b1c4dca8
    killer: 5
  - id: 0e4600d83b80
    killer: 2
  - id: 104c93c06df0
    killer: 7
  - id: 13fc1d5c4032
    killer: 2
  - id: 19e4afd96d9e
    killer: 0
  - id: 1befefdd0dcb
    killer: 2
  - id: 1cf9ae0de453
    killer: 4
  - id: 220feb2e9465
    killer: 5
  - id: 2cf2b8be86c5
    killer: 7
  - id: 31a1aacf9264
    killer: 2
  - id: 3984b46ab88f
    killer: 2
  - id: 3c1924d43e2e
    killer: 2
  - id: 40ab307e96f7
    unviable: true
  - id: 42036406a78a
    killer: 7
  - id: 4e18a7cff9ef
    killer: 5
  - id: 517f17d4436f
    killer: 2
  - id: 528ac2079063
    killer: 2
  - id: 5b54c071a9bc
    killer: 5
  - id: 651d0e5a1731
    killer: 0
  - id: 6733743068ff
    killer: 5
  - id: 6caa5c8f1a02
    killer: 5
  - id: 7607db2fbd48
    killer: 1
  - id: 78639c8d31a2
    killer: 3
  - id: 7c77e4452e98
    killer: 2
  - id: 7d39332850d3
    killer: 7
  - id: 8c31b8a2aae3
    killer: 7
  - id: 9482a01e8a2e
    killer: 7
  - id: a41ec60e3c6d
    killer: 5
  - id: aae5cd58ffaf
    killer: 2
  - id: ad1c42166cc2
    killer: 1
  - id: ae8810bd8b6b
    killer: 7
  - id: b7b155edfe30
    killer: 3
  - id: b838cff4e139
    killer: 2
  - id: bf2764ab8b6a
    killer: 2
  - id: c34729c32490
    killer: 0
  - id: c52e09991eda
    killer: 5
  - id: c6f1983815d9
    killer: 8
  - id: c718ffb953d7
    killer: 2
  - id: cc8afa1d8515
    killer: 7
  - id: da9e8d0049f3
    killer: 2
  - id: e495a39c89e7
    killer: 2
  - id: e8c36c6017f3
    killer: 2
  - id: e8f79728b2fc
    killer: 2
  - id: ed21de45e237
    killer: 6
  - id: ee94468df344
    killer: 4
  - id: eefbd4385825
    killer: 2
  - id: f18b99dd0f7b
    killer: 2
  - id: f1eaa5bfc413
    killer: 4
- path: crates/client/src/thread/claims/words.rs
  killers:
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  mutants:
  - id: 6d0f1c758f95
    killer: 0
  - id: 8d76c8428d28
    killer: 0
  - id: e8aa450ef0e2
    killer: 0
- path: crates/client/src/thread/claims.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::a_claim_is_found_at_either_end_of_a_long_reply
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::a_reply_that_reports_or_promises_a_change_is_a_claim
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::ordinary_chat_an_answer_about_a_file_and_a_refusal_are_none
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  - package: countersign
    target: test:client
    test: corrections::claims::a_claim_needs_no_subject_after_a_short_opening
  - package: countersign
    target: test:client
    test: corrections::claims::a_list_of_things_is_not_taken_for_another_language
  - package: countersign
    target: test:client
    test: corrections::claims::a_new_state_is_a_claim_if_it_was_asked_for_or_is_a_files
  - package: countersign
    target: test:client
    test: corrections::claims::a_number_or_a_missing_space_is_not_taken_for_a_files_name
  - package: countersign
    target: test:client
    test: corrections::claims::a_past_form_that_only_describes_something_is_no_claim
  - package: countersign
    target: test:client
    test: corrections::claims::what_follows_a_negation_or_a_condition_is_not_claimed
  mutants:
  - id: 03b61b2f549b
    killer: 0
  - id: 03bfc969fbb4
    killer: 1
  - id: 0448256dc4a6
    killer: 1
  - id: 0494d9c3e1a8
    killer: 1
  - id: 0537382cb7a3
    killer: 0
  - id: 06491f86c218
    killer: 3
  - id: 074dfc4c9746
    killer: 1
  - id: 07e5c30ed201
    killer: 2
  - id: 095e67b4ba30
    killer: 0
  - id: 117173b0446c
    killer: 0
  - id: 1186421ee16c
    killer: 0
  - id: 123b3d8545b3
    killer: 2
  - id: 129c424f40f9
    killer: 8
  - id: 13ee65824a1b
    killer: 2
  - id: 14ad7f7bdda7
    killer: 2
  - id: 186e4c82c5cc
    killer: 0
  - id: 20ed01627d32
    killer: 2
  - id: 229f5a72c614
    killer: 2
  - id: 23da85854b27
    killer: 0
  - id: 2709dc3b9529
    killer: 2
  - id: 29aabbd2a74f
    killer: 0
  - id: 2a36d4765aa3
    killer: 3
  - id: 2bbd2ad2055c
    killer: 2
  - id: 2c339fac37fb
    killer: 3
  - id: 2ef837660cf6
    killer: 1
  - id: 2efb2f22744c
    killer: 2
  - id: 337f9c705327
    killer: 1
  - id: 33a0e2cda65b
    killer: 2
  - id: 34b624120d26
    killer: 2
  - id: 386029fe8c83
    killer: 1
  - id: 3937ce431470
    killer: 0
  - id: 394e4f74302b
    killer: 0
  - id: 39f0ae369796
    killer: 1
  - id: 3cb9aeea0fd5
    killer: 1
  - id: 4203d91bb6ba
    killer: 9
  - id: 47a3178ab327
    killer: 1
  - id: 4a29b5a081c8
    killer: 1
  - id: 4b006cf4298f
    killer: 2
  - id: 4c9c1a1d2287
    killer: 2
  - id: 506e511acccc
    killer: 1
  - id: 54078ab08615
    killer: 1
  - id: 596884de2350
    killer: 0
  - id: 6145dbd88fcb
    killer: 1
  - id: 6516a10bf328
    killer: 1
  - id: 65822864a8a8
    killer: 0
  - id: 66936c6a6bb8
    killer: 1
  - id: 67b351dfa654
    killer: 2
  - id: 67fe42d3bcbe
    killer: 2
  - id: 686df9feb4bc
    killer: 2
  - id: 698172d049fc
    killer: 1
  - id: 6eb4c8c30a14
    killer: 2
  - id: 6f8962e661a4
    killer: 2
  - id: 70f434dc0128
    killer: 2
  - id: 808db91af970
    killer: 0
  - id: 86051ca558be
    killer: 1
  - id: 86ed994cbecb
    killer: 2
  - id: 891ad4a61b43
    killer: 1
  - id: 8d63ad6058c2
    killer: 1
  - id: 8fe8097fd595
    killer: 2
  - id: 9198d69f5018
    killer: 3
  - id: 91babd2cf085
    killer: 5
  - id: '920707912211'
    killer: 2
  - id: 94b169baee7e
    killer: 0
  - id: 954c439baf35
    killer: 0
  - id: 971cc92377af
    killer: 1
  - id: 994ec3bdc009
    killer: 0
  - id: 9b7937a11f19
    killer: 0
  - id: 9c6d533ab198
    killer: 5
  - id: 9fb9e91b1e09
    killer: 3
  - id: a3303a591cd2
    killer: 1
  - id: a589f61839f0
    killer: 6
  - id: a985af870b93
    killer: 1
  - id: ac9dfbaa644f
    killer: 2
  - id: addb86711a5e
    killer: 0
  - id: b0bb435bace6
    killer: 1
  - id: b2ea2b7e618e
    killer: 0
  - id: b38c220e81f9
    killer: 2
  - id: b440c5b88ed9
    killer: 2
  - id: b4de521b7afc
    killer: 1
  - id: b79a03dbdbac
    killer: 0
  - id: be55585e8dfd
    killer: 2
  - id: bea84ba39f24
    killer: 1
  - id: c11451ef7c3b
    killer: 1
  - id: c4a130bb3704
    killer: 1
  - id: c657ce233689
    killer: 1
  - id: c6fd37b96a80
    killer: 3
  - id: c8aa23595ef8
    killer: 1
  - id: c8ce8d055191
    killer: 2
  - id: c8e10ae74472
    killer: 1
  - id: cbf5843f333a
    killer: 2
  - id: cf45f2501fb0
    killer: 1
  - id: cf47476e3fe0
    killer: 4
  - id: d0515bc86ac9
    killer: 2
  - id: d05a81b1d619
    killer: 2
  - id: d0a62a539efd
    killer: 2
  - id: d3d1988b26c8
    killer: 0
  - id: d4b597668294
    killer: 1
  - id: d87cad7d5d8a
    killer: 2
  - id: da7bbeeb2915
    killer: 1
  - id: ddd946e28fac
    killer: 1
  - id: dddf586a0e23
    killer: 2
  - id: e2e8f9e57676
    killer: 2
  - id: e4542a2bf4b4
    killer: 1
  - id: e7fe4bd71a1e
    killer: 0
  - id: e97b419d3a8f
    killer: 0
  - id: e9daee0485cb
    killer: 2
  - id: eb19569c36fd
    killer: 1
  - id: ec7a51ee6ad7
    killer: 1
  - id: ec7d6ea1e284
    killer: 1
  - id: ecb9b5f05c22
    killer: 7
  - id: eea14af8e9d1
    killer: 2
  - id: eed7e3b88534
    killer: 1
  - id: f31da4b4aeff
    killer: 1
  - id: f41f12e4ddb6
    killer: 0
  - id: fa540c78c3ed
    killer: 8
  - id: fb2668eae029
    killer: 0
  - id: feb8b8f72e03
    killer: 0
- path: crates/client/src/thread/correction.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::refusals::a_run_that_gives_nothing_gets_a_notice
  - package: countersign
    target: test:client
    test: corrections::a_call_of_a_run_that_broke_off_is_said_not_to_have_run
  - package: countersign
    target: test:client
    test: corrections::a_change_that_ran_does_not_cover_one_that_did_not_unless_it_mends_an_invalid_call
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  - package: countersign
    target: test:client
    test: corrections::a_reply_that_disowns_every_change_is_told_which_one_did_not_run
  - package: countersign
    target: test:client
    test: corrections::a_tool_of_unknown_kind_may_have_changed_something_even_if_it_failed
  - package: countersign
    target: test:client
    test: corrections::an_agent_is_never_said_to_have_changed_nothing
  - package: countersign
    target: test:client
    test: corrections::an_agents_call_that_only_a_snapshot_shows_bears_out_a_claim_in_that_turn_alone
  mutants:
  - id: 0f147c037047
    killer: 6
  - id: 0f94f0ac1b64
    killer: 4
  - id: 14830c38482a
    unviable: true
  - id: 2de272a3d215
    killer: 4
  - id: 30a1ceffad13
    killer: 2
  - id: 32b189281680
    killer: 4
  - id: 40a12a634c1c
    killer: 2
  - id: 482277bbe516
    killer: 2
  - id: 4a4b7f4d2104
    killer: 2
  - id: 5167f5f7b1c9
    killer: 0
  - id: 564cf910283f
    killer: 4
  - id: 6ae9429001d5
    killer: 3
  - id: 6c126220c892
    killer: 2
  - id: 7549bc7e8ad1
    killer: 2
  - id: 76fec25ab7eb
    killer: 2
  - id: 856318a7c5c2
    killer: 2
  - id: 95aaafafde9f
    killer: 2
  - id: 96300420e337
    killer: 2
  - id: a461eab56de5
    killer: 2
  - id: a55330621832
    killer: 4
  - id: a5c4382616a7
    killer: 5
  - id: b262d9642fb9
    killer: 2
  - id: b637ab574d46
    killer: 2
  - id: b7af666bec4b
    killer: 3
  - id: bd4ae8ad4a4a
    killer: 2
  - id: c02f8960d507
    killer: 7
  - id: c107501598fb
    killer: 4
  - id: c24e19a2bd7a
    killer: 2
  - id: d1f7b2a5ba5d
    killer: 4
  - id: d8a7b3323000
    killer: 7
  - id: e9d64cd4d83b
    killer: 2
  - id: ee1075696a6b
    killer: 2
  - id: f0ff7de88988
    killer: 1
  - id: f2577111670e
    killer: 6
  - id: fbad4876aa8d
    killer: 2
  - id: fc0e9f64ad4d
    killer: 5
- path: crates/client/src/thread/encrypted.rs
  killers:
  - package: countersign
    target: test:client
    test: branches::an_encrypted_value_on_another_branch_goes_to_no_other_agent
  - package: countersign
    target: test:client
    test: encrypted::each_agent_gets_back_its_own_values_and_no_others
  - package: countersign
    target: test:client
    test: encrypted::imported_values_in_messages_of_every_role_are_the_first_agents
  mutants:
  - id: 274a25fe887c
    killer: 0
  - id: 28226a261ca6
    killer: 2
  - id: 57c7033313c2
    killer: 2
  - id: 78d66962ed91
    killer: 2
  - id: 7bd34b94471b
    killer: 0
  - id: 7c5ad383720c
    killer: 2
  - id: ae4573d7bef4
    killer: 1
  - id: b95498ddf8b9
    killer: 0
  - id: bffb36416628
    killer: 0
  - id: da9202ad3222
    killer: 0
  - id: dbf3e80ad201
    killer: 1
- path: crates/client/src/thread/going_back.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::resuming::that_message_is_kept_if_the_run_before_it_fails
  - package: countersign
    target: test:client
    test: branches::a_command_that_cannot_go_back_says_why_and_writes_nothing
  - package: countersign
    target: test:client
    test: branches::a_message_that_the_agent_renamed_can_be_edited
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::an_imported_message_can_be_answered_again_or_edited
  - package: countersign
    target: test:client
    test: branches::forks_follow_the_current_branch_through_its_ancestors
  - package: countersign
    target: test:client
    test: history::branches::a_thread_does_not_go_back_while_its_agent_is_replying
  - package: countersign
    target: test:client
    test: history::branches::an_agent_that_answers_the_words_from_before_an_edit_is_reported_once_in_the_turn
  - package: countersign
    target: test:client
    test: history::branches::regenerating_from_a_prompt_repeats_that_prompts_turn
  mutants:
  - id: 01bfdaa0877b
    killer: 6
  - id: 0efe16d8ed6f
    killer: 2
  - id: 1f094a44acc1
    killer: 4
  - id: 226aecb7cd09
    killer: 8
  - id: 2421cd7278f9
    killer: 7
  - id: 37cdb6d8fb4b
    killer: 0
  - id: 3a54b4918d61
    killer: 2
  - id: 3af41e2f6c4c
    killer: 2
  - id: 40dcbfd789f0
    killer: 2
  - id: 448d205b3465
    killer: 4
  - id: 7a1611fd1015
    killer: 4
  - id: 7bf09761fe13
    killer: 4
  - id: 83f36626aac8
    killer: 0
  - id: 89c5eef2ec55
    killer: 4
  - id: 8d53034d1c99
    killer: 4
  - id: 924cc88b8f82
    killer: 5
  - id: 9369654fe53b
    killer: 4
  - id: 96ab5019293a
    killer: 3
  - id: 9f9b5aaaa353
    killer: 0
  - id: a84b96fbcc43
    killer: 4
  - id: bcae77232a9d
    killer: 2
  - id: be3c72228202
    killer: 2
  - id: c4262c3d4caa
    killer: 1
  - id: c52cadbdcfb9
    killer: 4
  - id: cdc65dd05d29
    killer: 0
  - id: cec19f142a96
    killer: 4
  - id: df15bf6a1900
    killer: 3
  - id: e95a346ebab0
    killer: 9
- path: crates/client/src/thread/handover.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_confirmation_of_another_tool_does_not_share_the_question_of_our_call_with_its_id
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_call_to_a_tool_that_is_added_or_removed_during_the_run_is_not_the_agents
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_confirmation_cannot_pose_as_the_approval_of_a_local_tool
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_denied_confirmation_closes_its_own_call_and_leaves_another_to_the_agent
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::an_answer_that_may_have_arrived_is_in_no_later_request
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::nobody_is_asked_about_a_call_that_the_agent_drops_from_its_snapshot
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_error_after_a_reply_is_no_refusal_and_a_denied_call_stays_denied
  - package: countersign
    target: test:client
    test: approvals::a_free_call_that_the_agent_does_not_list_as_pending_asks
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: handover::a_call_to_a_tool_that_we_lack_is_the_agents_if_a_snapshot_has_its_result
  - package: countersign
    target: test:client
    test: handover::an_agent_may_list_a_call_of_its_own_as_pending
  mutants:
  - id: 04010da91b33
    killer: 10
  - id: 056f5eb332e1
    killer: 5
  - id: 0d40ef70e251
    killer: 3
  - id: 11839446c76d
    killer: 8
  - id: 123dff5997be
    killer: 2
  - id: 1d3b9c59a14e
    killer: 2
  - id: 1df8415efb11
    killer: 13
  - id: 318efd5266e5
    killer: 12
  - id: 3bb6027474ad
    killer: 6
  - id: 4383471e515d
    killer: 9
  - id: 4b81a542c537
    killer: 2
  - id: 4be65e995f01
    killer: 15
  - id: 4cc056750a5f
    killer: 9
  - id: 528d7d9f96dd
    killer: 12
  - id: 56826d15eb34
    killer: 8
  - id: 5975ad015956
    killer: 9
  - id: 599f3153ed36
    killer: 8
  - id: 5c0613f987d1
    killer: 12
  - id: 5d95fce1eac1
    killer: 9
  - id: 605ed19457fb
    killer: 9
  - id: 72f8baa8109e
    killer: 6
  - id: 759a8f650fc4
    killer: 15
  - id: 7723ac1d3dec
    killer: 0
  - id: 79563d465059
    killer: 16
  - id: 7c0ab950c481
    killer: 11
  - id: 7c885cf1f203
    killer: 4
  - id: 7e12cba92126
    killer: 7
  - id: 80c2ddf714d6
    killer: 12
  - id: 8101f6af5014
    killer: 2
  - id: 89de55f377ef
    killer: 4
  - id: 8efedd13ca0e
    killer: 2
  - id: 91d3262b5c9e
    killer: 8
  - id: 9a90f77ccaa9
    killer: 6
  - id: ad05efeaea5e
    killer: 0
  - id: aea0cd6d2ba5
    killer: 5
  - id: c002562c7b4d
    killer: 8
  - id: cd11694f27c8
    killer: 0
  - id: cf144d1b15b2
    killer: 2
  - id: d172d4fa4e51
    killer: 2
  - id: d4e60b177ec5
    killer: 14
  - id: e34708308a03
    killer: 9
  - id: e6074927c27f
    killer: 1
  - id: ea86312a9049
    killer: 15
  - id: ee8a1aeee11a
    killer: 3
  - id: f43a7fd735e6
    killer: 2
  - id: f45dcb1d7a0c
    killer: 11
  - id: fc3d5ca42646
    killer: 2
  - id: fe8702fc130d
    killer: 14
- path: crates/client/src/thread/history.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_confirmation_cannot_pose_as_the_approval_of_a_local_tool
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_denied_confirmation_closes_its_own_call_and_leaves_another_to_the_agent
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::an_answer_that_may_have_arrived_is_in_no_later_request
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: approvals::a_handed_over_call_asks_and_is_answered_by_a_tool_message
  - package: countersign
    target: test:client
    test: arguments::arguments_that_were_encoded_twice_go_back_as_the_object_that_ran
  - package: countersign
    target: test:client
    test: frameworks::adks_real_result_replaces_the_one_that_asked_for_confirmation
  - package: countersign
    target: test:client
    test: history::an_agent_that_echoes_the_history_doubles_nothing
  - package: countersign
    target: test:client
    test: history::no_snapshot_can_change_erase_or_answer_a_call
  - package: countersign
    target: test:client
    test: history::snapshots::a_later_result_replaces_an_earlier_one_even_where_the_prompt_is_gone
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_follows_the_kept_calls_before_it_in_its_turn
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_of_the_latest_run_comes_last_unless_its_message_can_take_it_back
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_stays_with_its_prompt_when_a_snapshot_swaps_two_turns
  - package: countersign
    target: test:client
    test: history::snapshots::calls_keep_the_models_order_when_one_is_put_back_or_is_the_agents
  - package: countersign
    target: test:client
    test: history::snapshots::lost_calls_of_the_latest_run_go_on_either_side_of_one_that_was_kept
  - package: countersign
    target: test:client
    test: media::an_agent_that_declares_no_version_is_told_of_an_image_in_words_also_after_a_restart
  - package: countersign
    target: test:client
    test: tools::an_error_or_a_panic_is_a_result_and_the_chat_goes_on
  mutants:
  - id: 016e92d31d9c
    killer: 13
  - id: 03be73e068b1
    killer: 5
  - id: 04db14daadec
    killer: 3
  - id: 09996ca970c1
    killer: 13
  - id: 0af28bd81bb7
    killer: 13
  - id: 0c9e4ce2e238
    killer: 13
  - id: 0eb5d4499110
    killer: 13
  - id: 11f552d41ce1
    killer: 13
  - id: 12182925ed06
    killer: 11
  - id: 13e65f4b1607
    killer: 14
  - id: 15b8fb0e9d85
    killer: 11
  - id: 1738d6be14ab
    killer: 14
  - id: 18588aba649e
    killer: 0
  - id: 1c712fce519c
    killer: 10
  - id: 216201fd23c8
    killer: 9
  - id: 23be59340fb6
    killer: 13
  - id: 2c7c5322f04f
    killer: 17
  - id: 2c85a6821a36
    killer: 6
  - id: 2e8f805154ae
    killer: 0
  - id: 2f5575d1b444
    killer: 13
  - id: 2fe8912f69da
    killer: 13
  - id: 32fdf0d3a7d5
    killer: 16
  - id: 36478efcd25d
    killer: 13
  - id: 37c06c65030b
    killer: 17
  - id: 3bbde5e722af
    killer: 11
  - id: 3d25be64e5d9
    killer: 13
  - id: 3e709fe23e3f
    killer: 0
  - id: 437b6e00d96d
    killer: 0
  - id: 451c8bec53b8
    killer: 13
  - id: 46866867af00
    killer: 0
  - id: 4cbedaa452e3
    killer: 0
  - id: 4cf01d59a546
    killer: 0
  - id: 54bd96ba58d7
    killer: 13
  - id: 552436c3dea8
    killer: 19
  - id: 59eb06025985
    killer: 11
  - id: 5c857426a85f
    unviable: true
  - id: 5cae448c3fc7
    killer: 0
  - id: 67e18b837900
    killer: 0
  - id: 68de5c0dfb2c
    killer: 16
  - id: 6de92c4be020
    killer: 0
  - id: 6ee0fbc1cc8d
    killer: 13
  - id: 71b91b11d2bb
    killer: 13
  - id: 73b973041b03
    killer: 13
  - id: 762139ccc6a3
    killer: 1
  - id: 887162ab2b15
    killer: 13
  - id: 90d1cb066ee8
    killer: 13
  - id: 91e98a7ef5bc
    killer: 13
  - id: 92645b8e4373
    killer: 0
  - id: 93d5c4cb0d71
    killer: 9
  - id: 963e68358edb
    killer: 13
  - id: 96a3e006cdf3
    killer: 0
  - id: 982e4c9e4beb
    killer: 18
  - id: 998fb5f62e1c
    killer: 0
  - id: 9d1323d41bdf
    killer: 5
  - id: a41b5c86966f
    killer: 13
  - id: a647e9f57447
    killer: 15
  - id: ae4fd1f29622
    killer: 7
  - id: af1646e8ea2e
    killer: 5
  - id: b06c03a7bd76
    killer: 8
  - id: b2810cf7c21c
    killer: 2
  - id: b9a9759b9084
    killer: 0
  - id: bb25224baac3
    killer: 8
  - id: bb66916876b8
    killer: 13
  - id: bbb2bf85289c
    killer: 13
  - id: bdbd42fec193
    killer: 13
  - id: beeb8865e7b3
    killer: 1
  - id: c1fd948213b8
    killer: 0
  - id: c2e216d028b9
    killer: 13
  - id: c4478d60eb05
    killer: 4
  - id: ca510a427b71
    killer: 12
  - id: d2879d3c7f6c
    killer: 14
  - id: d59b75473e9c
    killer: 16
  - id: d8eeed6ec923
    killer: 13
  - id: dc09661a78e7
    killer: 11
  - id: dd4e2bbd1f19
    killer: 11
  - id: de0167339e56
    killer: 13
  - id: e213a2de0dd9
    killer: 11
  - id: ea7ad703b890
    unviable: true
  - id: ed228bdf06ca
    killer: 13
  - id: f0c08638edfc
    killer: 8
  - id: f48896e19da5
    killer: 11
  - id: f610d07ffab9
    killer: 0
  - id: fd4ddd6a6879
    killer: 0
  - id: fe3bd036ad1f
    killer: 11
  - id: ff28a037facc
    killer: 18
- path: crates/client/src/thread/output.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: branches::each_answer_records_its_model_which_is_told_how_often_it_has_tried
  - package: countersign
    target: test:client
    test: output::a_model_gets_the_schema_and_reads_of_it_after_the_message
  - package: countersign
    target: test:client
    test: output::a_stored_thread_has_the_schema_of_its_latest_turn
  - package: countersign
    target: test:client
    test: output::a_turn_that_made_a_call_is_kept_when_its_answer_does_not_fit_and_can_be_regenerated
  - package: countersign
    target: test:client
    test: output::a_type_goes_in_and_a_value_comes_out_for_that_turn_alone
  mutants:
  - id: 0b5363fc1485
    killer: 4
  - id: 1b831794b4a0
    killer: 2
  - id: 4560e0e0de21
    killer: 5
  - id: 799d1f5cde0a
    killer: 0
  - id: 887c9a02b58b
    killer: 4
  - id: 8f054145ae9c
    killer: 3
  - id: a9ba8714bc0a
    killer: 0
  - id: c3da6b521ac5
    killer: 1
  - id: cee4d6c03add
    killer: 1
  - id: d3ccb10eb105
    killer: 2
  - id: d591549382e0
    killer: 2
  - id: dbaedb724631
    killer: 4
- path: crates/client/src/thread/parts.rs
  killers:
  - package: countersign
    target: test:client
    test: branches::an_agents_model_is_the_one_that_its_run_reports
  - package: countersign
    target: test:client
    test: corrections::a_correction_is_announced_and_stays_after_its_reply_through_a_restart
  - package: countersign
    target: test:client
    test: formats::a_thread_stored_in_format_1_opens_whole_and_goes_on
  - package: countersign
    target: test:client
    test: frameworks::agent_framework_is_left_to_answer_its_own_call_of_a_mixed_batch
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  - package: countersign
    target: test:client
    test: subscribe::the_updates_always_lead_to_the_threads_later_snapshot
  - package: countersign
    target: test:client
    test: views::a_call_names_the_model_that_wrote_it
  - package: countersign
    target: test:client
    test: views::a_whole_call_is_proposed_until_its_run_ends_and_running_while_its_tool_works
  - package: countersign
    target: test:client
    test: views::an_agent_cannot_lend_a_persons_decision_to_other_arguments_or_another_tool
  - package: countersign
    target: test:client
    test: views::each_call_of_every_turn_has_its_whole_life_in_its_part
  mutants:
  - id: 001aaf7ddcc4
    killer: 5
  - id: 2c7a5e2199af
    killer: 5
  - id: 589dc7164991
    killer: 3
  - id: 5983aa931f6a
    killer: 1
  - id: 59f0fc1e7470
    killer: 0
  - id: 6364b29327cd
    unviable: true
  - id: 68470e34bc6e
    killer: 9
  - id: 69ab44e005c1
    unviable: true
  - id: 6b465f8e3219
    killer: 9
  - id: 7567388d3b2d
    killer: 8
  - id: 839e7a6ae0c4
    killer: 9
  - id: 853bce3828ed
    killer: 5
  - id: 9567fc52fa88
    killer: 2
  - id: 98cab7a4ed32
    killer: 9
  - id: a7c67872a3dc
    killer: 4
  - id: af890bd53ce7
    killer: 3
  - id: b5e798eb1755
    killer: 7
  - id: c0b100215f59
    killer: 6
  - id: cc9e66b8281f
    killer: 3
  - id: d2edb2ee1344
    killer: 8
  - id: ecf0598f77b2
    killer: 4
  - id: edd0215160ed
    killer: 4
- path: crates/client/src/thread/questions.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::a_question_that_was_reported_as_expired_stays_so_if_the_clock_is_reset_to_1970
  - package: countersign
    target: test:client
    test: agent_questions::an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere
  - package: countersign
    target: test:client
    test: agent_questions::an_expired_question_cannot_be_resolved_and_is_sent_as_cancelled
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_card_names_each_other_way_in_which_the_agent_states_the_call
  - package: countersign
    target: test:client
    test: agent_questions::approvals::another_question_about_a_call_is_no_approval_whatever_its_answer
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_call_in_metadata_is_shown_only_on_a_question_that_says_it_is_about_a_call
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: batches::a_batch_is_saved_in_one_append_here_or_from_another_client
  - package: countersign
    target: test:client
    test: batches::a_decision_carries_on_a_turn_that_a_grant_has_freed_and_an_empty_batch_does_not
  - package: countersign
    target: test:client
    test: batches::one_refused_decision_leaves_the_whole_thread_as_it_was
  - package: countersign
    target: test:client
    test: batches::the_refusal_of_a_single_decision_does_not_speak_of_a_batch
  - package: countersign
    target: test:client
    test: expiry::a_late_decision_from_elsewhere_is_refused_even_if_the_holder_is_asleep
  - package: countersign
    target: test:client
    test: expiry::exactly_the_questions_that_were_due_stay_expired
  - package: countersign
    target: test:client
    test: expiry::what_was_reported_as_expired_stays_so_when_the_clock_is_set_back
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  - package: countersign
    target: test:client
    test: grants::settling::a_thread_that_was_closed_meanwhile_runs_a_settled_call_only_when_told_to_go_on
  - package: countersign
    target: test:client
    test: races::from_elsewhere_only_the_question_that_the_agent_let_expire_is_refused
  - package: countersign
    target: test:client
    test: withdrawal::a_yes_to_the_agent_that_has_not_gone_out_is_withdrawn_too
  - package: countersign
    target: test:client
    test: withdrawal::another_process_can_withdraw_it_while_the_call_before_it_runs
  - package: countersign
    target: test:client
    test: withdrawal::only_an_answer_that_lets_the_agent_act_is_taken_back
  mutants:
  - id: 0b8360c0c8c1
    killer: 5
  - id: 1066794e07f2
    killer: 14
  - id: 143d363327a1
    killer: 17
  - id: 23b3a37e2250
    killer: 20
  - id: 28469596e34a
    killer: 0
  - id: 2878f9534305
    killer: 5
  - id: 28bd2826df4e
    killer: 10
  - id: 30a22286eeab
    killer: 5
  - id: 3a796d4793ee
    killer: 7
  - id: 3bba37eeb586
    killer: 11
  - id: 3deeb1dd0721
    killer: 18
  - id: 3ee10cbbb1c5
    killer: 8
  - id: 41df6c48e6b5
    killer: 19
  - id: 4b9fd2504c7e
    killer: 0
  - id: 4d2a6c72e6e0
    killer: 17
  - id: 4e75f3b55b2b
    killer: 12
  - id: 4fa8b34a0f5a
    killer: 11
  - id: 575a3fac1272
    unviable: true
  - id: 593beafe7cd5
    killer: 20
  - id: 5c2d2d0e9969
    killer: 17
  - id: 609c01faacc0
    killer: 16
  - id: 64307aa51b0a
    killer: 5
  - id: 660dfb833d55
    killer: 9
  - id: 67424cbeb02f
    killer: 19
  - id: 730a30a94510
    killer: 19
  - id: 7cc4346890c4
    killer: 13
  - id: 8895083fed4a
    killer: 2
  - id: 8a7110d04f85
    killer: 5
  - id: 91e1f7fa2c26
    unviable: true
  - id: 923e36291dc0
    killer: 15
  - id: 92e681aafa5a
    killer: 1
  - id: 9617ed99a19b
    killer: 21
  - id: 974baf5b8706
    killer: 5
  - id: 9a8270ea05f7
    killer: 20
  - id: 9cb8e5bcd96d
    killer: 5
  - id: 9d1cf439e83f
    killer: 1
  - id: a91ed058fb16
    killer: 5
  - id: ae29838c54e3
    killer: 12
  - id: af5df8f6ffb3
    killer: 16
  - id: b52c6913ccae
    killer: 0
  - id: b5a781eccfc8
    killer: 5
  - id: c4120a7d84d0
    killer: 13
  - id: cfd89cfc7109
    killer: 16
  - id: d3c9038bd62b
    killer: 3
  - id: d636ad84ec3c
    killer: 5
  - id: d7702e43d564
    killer: 14
  - id: db0ee5e47caa
    killer: 4
  - id: db56e6d6730f
    killer: 13
  - id: e1a4e57b874f
    killer: 5
  - id: e20779480c8b
    unviable: true
  - id: e253e5120268
    killer: 14
  - id: e36c6277a5bb
    unviable: true
  - id: f46c844391ff
    killer: 17
  - id: f68b3393c59f
    killer: 5
  - id: f720c57e2b6b
    killer: 0
  - id: fa0bf25b4437
    killer: 17
  - id: fbca3074be9f
    killer: 6
- path: crates/client/src/thread/queue.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: grants::settling::a_thread_that_was_closed_meanwhile_runs_a_settled_call_only_when_told_to_go_on
  - package: countersign
    target: test:client
    test: queue::queued_messages_are_sent_in_order_and_a_command_gets_its_own_turn
  mutants:
  - id: 0ee87c6dc81d
    unviable: true
  - id: 3a887a523a0c
    killer: 0
  - id: 4bed0c4573ad
    killer: 2
  - id: 863ae3eba405
    killer: 2
  - id: ac66357c5a62
    killer: 0
  - id: ae981f704191
    killer: 0
  - id: c28ad480411d
    killer: 0
  - id: c4e5d4daa1e4
    killer: 0
  - id: cd4ece6db084
    killer: 1
  - id: f818bdc4cfbf
    killer: 0
- path: crates/client/src/thread/restore.rs
  killers:
  - package: countersign
    target: test:client
    test: batches::a_batch_is_saved_in_one_append_here_or_from_another_client
  - package: countersign
    target: test:client
    test: branches::an_imported_message_can_be_answered_again_or_edited
  - package: countersign
    target: test:client
    test: races::a_decision_whose_holder_has_left_is_acted_on_for_ten_seconds
  - package: countersign
    target: test:client
    test: races::a_stop_that_loses_the_race_starts_over_and_is_announced
  - package: countersign
    target: test:client
    test: views::our_questions_and_the_agents_never_share_an_id
  mutants:
  - id: 0990b17abc1a
    killer: 2
  - id: 100d217846fe
    killer: 1
  - id: 18ff0b66ef48
    killer: 4
  - id: 288df92ddb0a
    killer: 2
  - id: 3ec20589533a
    killer: 0
  - id: 8e516bdb9061
    killer: 1
  - id: 98e65ac55683
    killer: 2
  - id: a7232b8981a8
    killer: 3
  - id: b2cdc606aad6
    killer: 2
  - id: fbe252285a9d
    killer: 0
- path: crates/client/src/thread/resuming.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_sent_as_a_command_keeps_the_other_forwarded_props
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_denied_call_that_the_agent_passes_over_is_denied_as_its_run_ends
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_on_interrupt_event_is_a_question_whose_cancellation_is_false
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_denied_confirmation_closes_its_own_call_and_leaves_another_to_the_agent
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::an_answer_that_may_have_arrived_is_in_no_later_request
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_answer_that_the_agent_took_before_its_error_is_not_asked_for_or_warned_of_again
  - package: countersign
    target: test:client
    test: agent_questions::refusals::the_question_is_open_again_and_nothing_goes_until_the_person_decides
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_call_whose_id_is_its_interrupts_gets_its_denial_ahead_of_a_new_message
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_dialect_learns_which_run_is_resumed
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_answer_that_never_got_through_goes_with_every_retry
  - package: countersign
    target: test:client
    test: agent_questions::tanstack_is_told_the_reason_for_a_denial_though_its_schema_has_no_room_for_one
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  mutants:
  - id: 0489d0fc12b1
    killer: 13
  - id: 0b5534d2bc9b
    killer: 16
  - id: 0d420adaed55
    killer: 10
  - id: 1233e28ed46b
    killer: 5
  - id: 1a86c56d9cdf
    killer: 15
  - id: 300e4c851257
    killer: 6
  - id: 30978b98db2a
    killer: 10
  - id: 36105547aad1
    killer: 6
  - id: 3b17ed37211e
    killer: 9
  - id: 4347fb3e7138
    killer: 10
  - id: 46d3e6bde32a
    killer: 10
  - id: 48c140eb7618
    killer: 0
  - id: 4e54209a68fd
    killer: 12
  - id: 53bfdb5bf99a
    killer: 4
  - id: 5b4f638f07f3
    unviable: true
  - id: 5c677fcb5aa7
    killer: 0
  - id: 63593c4acb51
    killer: 14
  - id: 65ef9801b249
    killer: 7
  - id: 662e44a3cf08
    killer: 1
  - id: 66aeddf5349a
    killer: 9
  - id: 6c0beaf451ba
    killer: 7
  - id: 6f3ce6f5e8a1
    killer: 9
  - id: 70c4c29dd458
    killer: 3
  - id: 7126fc16ce74
    killer: 0
  - id: 750600b7eeb7
    killer: 9
  - id: 7c5bde55e0c4
    killer: 10
  - id: 8374ca026e1c
    killer: 1
  - id: 8acaf7aff60d
    killer: 8
  - id: 9312c4fd6891
    killer: 7
  - id: a14f1508f4ff
    killer: 10
  - id: ab1f0615fa9b
    killer: 0
  - id: af3ab52f2b31
    killer: 9
  - id: b042ab42e15d
    killer: 8
  - id: b26e7e1b076a
    killer: 0
  - id: b9a98b811858
    killer: 9
  - id: cbbb0256694b
    killer: 7
  - id: cd77d6775004
    killer: 2
  - id: d2f6fce5e3a3
    killer: 8
  - id: d6703cc7c881
    killer: 17
  - id: de781c7b37c4
    killer: 1
  - id: e1b01d0577d5
    killer: 5
  - id: e339431b778a
    killer: 13
  - id: e6fdb0211897
    unviable: true
  - id: eeadb4472c79
    killer: 5
  - id: f1febfde935a
    killer: 9
  - id: f377f3dc4454
    killer: 11
- path: crates/client/src/thread/run.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: branches::an_agents_model_is_the_one_that_its_run_reports
  - package: countersign
    target: test:client
    test: endings::a_call_that_the_agent_answered_is_not_handed_over
  - package: countersign
    target: test:client
    test: endings::after_any_other_ending_nothing_runs_and_the_calls_are_answered
  - package: countersign
    target: test:client
    test: handover::a_later_run_of_the_stream_replaces_the_text_and_calls_of_a_replayed_one
  - package: countersign
    target: test:client
    test: subscribe::the_updates_always_lead_to_the_threads_later_snapshot
  - package: countersign
    target: test:client
    test: views::a_call_stops_streaming_at_its_own_end_while_its_run_goes_on
  mutants:
  - id: 2de71532bbd4
    killer: 1
  - id: 2eadc95af9b9
    killer: 5
  - id: 357e0954baea
    killer: 1
  - id: 37de0e1c58ef
    killer: 0
  - id: 510c2b903211
    killer: 2
  - id: 62a71518a52d
    killer: 4
  - id: 69baff10f4db
    killer: 0
  - id: 6b8e3e9acdba
    killer: 1
  - id: 6e22b36aa4e4
    killer: 1
  - id: 852c73320333
    killer: 4
  - id: a7725e6198f2
    killer: 3
  - id: a9e90960f9cb
    killer: 1
  - id: abfacc3c5e6b
    unviable: true
  - id: dd595fd336c5
    killer: 5
  - id: e2fba1a9236f
    killer: 7
  - id: ebc9167da480
    killer: 6
  - id: fde7f38ed08b
    killer: 7
- path: crates/client/src/thread/signs.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_call_to_a_tool_that_is_added_or_removed_during_the_run_is_not_the_agents
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_models_unknown_tool_is_an_error_even_behind_a_server
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: agent_questions::refusals::a_run_that_gives_nothing_gets_a_notice
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_error_after_a_reply_is_no_refusal_and_a_denied_call_stays_denied
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  - package: countersign
    target: test:client
    test: handover::a_run_that_shows_nothing_new_gets_a_notice
  - package: countersign
    target: test:client
    test: limits::questions_that_come_as_events_are_limited_in_number_and_in_size
  mutants:
  - id: 0151dd7d0230
    killer: 1
  - id: 173d3f529171
    killer: 8
  - id: 191f879f528c
    killer: 7
  - id: 1aebb5be8f11
    killer: 1
  - id: 222371d86617
    killer: 5
  - id: 2af2b5de9ec8
    killer: 1
  - id: 3790857d8426
    killer: 7
  - id: 41f5739bf5d1
    killer: 6
  - id: 4f74b8d1e487
    killer: 5
  - id: 738b823a15ac
    killer: 8
  - id: 78217428f279
    killer: 1
  - id: 7b493708c2ae
    killer: 5
  - id: 7bd36b7e0c80
    killer: 7
  - id: 873a856bca32
    killer: 5
  - id: 8bbd6c628e68
    killer: 8
  - id: 8c9652d10463
    killer: 1
  - id: 90346ebace15
    killer: 9
  - id: 9e67e0d4a10c
    killer: 8
  - id: 9e862d664394
    killer: 5
  - id: a2f1ffd41364
    killer: 7
  - id: a66ec17dc7ed
    killer: 3
  - id: b0551eb1ddf0
    killer: 8
  - id: bf3012063230
    killer: 9
  - id: bf7767cb756a
    killer: 2
  - id: d5e93b3ca0bf
    killer: 3
  - id: db0128485683
    killer: 2
  - id: e32eeec7433b
    killer: 0
  - id: e5ec1288105b
    killer: 2
  - id: e73bd62a1308
    killer: 9
  - id: e7c390af7728
    killer: 7
  - id: e9d5ec6765e5
    killer: 5
  - id: f0f06df1b2de
    killer: 1
  - id: f9cbd100bbb9
    killer: 4
- path: crates/client/src/thread/state.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_agent_that_resumes_from_its_checkpoint_gets_a_new_message_in_a_run_of_its_own
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::an_attached_text_file_is_no_part_of_a_title_or_of_a_branchs_prompt
  - package: countersign
    target: test:client
    test: branches::an_edit_drops_all_that_followed_and_regenerating_then_keeps_the_edit
  - package: countersign
    target: test:client
    test: encrypted::imported_values_in_messages_of_every_role_are_the_first_agents
  - package: countersign
    target: test:client
    test: formats::branches_and_a_queue_stored_in_format_2_open_whole_and_go_on
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_of_the_turn_before_goes_out_ahead_of_the_new_message
  mutants:
  - id: 0b797c18ae31
    killer: 8
  - id: 1700aa1cdf68
    killer: 9
  - id: 1a655afdb033
    killer: 6
  - id: 1da2c88ff598
    killer: 0
  - id: 24bbb49c9a5f
    killer: 0
  - id: 2b08c0f409aa
    killer: 7
  - id: 33d65445c021
    killer: 12
  - id: 399c0b611adf
    killer: 2
  - id: 4549e9d10a50
    killer: 4
  - id: 48245b0122f7
    killer: 4
  - id: 4d83d721c392
    killer: 3
  - id: 5729012d6765
    killer: 13
  - id: 58fec37a0661
    killer: 6
  - id: 5c92e5168e67
    killer: 0
  - id: 65fbb419076a
    killer: 9
  - id: 6c9bd9de1bfe
    killer: 0
  - id: 94e70339d4f3
    killer: 1
  - id: 99627f3ec0d8
    killer: 0
  - id: 9d2767dcfb0d
    unviable: true
  - id: c02a93ce8580
    killer: 5
  - id: c7c172adaf44
    killer: 4
  - id: d0f4940cba86
    killer: 11
  - id: d507c7df4b85
    killer: 0
  - id: d88e1400aa43
    killer: 0
  - id: deaae7964793
    killer: 10
  - id: e35d0524908c
    unviable: true
  - id: ea7eaebfd7b8
    killer: 3
  - id: ec57646775ac
    killer: 3
  - id: f7eab3a0ebc3
    killer: 0
- path: crates/client/src/thread/stream.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_failure_says_so_if_a_retry_would_send_a_yes_again
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::refusals::the_question_is_open_again_and_nothing_goes_until_the_person_decides
  - package: countersign
    target: test:client
    test: bridge::a_notice_reaches_the_application_and_a_stop_reaches_the_model
  - package: countersign
    target: test:client
    test: cut_off::most_of_a_reply_is_saved_at_any_moment_in_few_records
  - package: countersign
    target: test:client
    test: endings::a_run_that_finishes_under_another_id_is_the_run_that_started
  - package: countersign
    target: test:client
    test: endings::a_stream_has_thirty_seconds_by_the_clock_to_close_after_its_run
  - package: countersign
    target: test:client
    test: handover::a_finished_run_does_not_vouch_for_one_that_is_cut_short_after_it
  - package: countersign
    target: test:client
    test: limits::past_a_limit_the_turn_fails_nothing_runs_and_no_call_dangles
  - package: countersign
    target: test:client
    test: pipeline::middleware_changes_events_and_its_panic_only_fails_the_turn
  - package: countersign
    target: test:client
    test: records::a_message_or_a_delta_too_deep_to_read_back_is_refused
  - package: countersign
    target: test:client
    test: records::a_plain_turn_takes_few_records_and_a_closed_message_is_saved_at_once
  - package: countersign
    target: test:client
    test: records::a_state_delta_that_is_too_deep_to_store_fails_its_run
  - package: countersign
    target: test:client
    test: records::a_text_delta_is_taken_however_deep_its_raw_event_is_since_that_is_not_stored
  - package: countersign
    target: test:client
    test: records::reasoning_and_arguments_are_taken_however_deep_their_raw_events_are
  mutants:
  - id: 0e7f0967fdb5
    killer: 12
  - id: 0ff4ec456089
    killer: 3
  - id: 118d2cfc31e7
    killer: 11
  - id: 120f2d5f633c
    killer: 15
  - id: 1817b668eb58
    killer: 0
  - id: 2247d9cc375d
    killer: 2
  - id: 2307c9123f9e
    killer: 1
  - id: 252230196fc0
    killer: 10
  - id: 3a1569028b58
    killer: 16
  - id: 4736a5a0596b
    killer: 1
  - id: 4b4967de3a14
    killer: 6
  - id: 5522e1c0b41e
    killer: 17
  - id: 5abaf82f7656
    killer: 4
  - id: 66ca962ab604
    killer: 9
  - id: 6a14755efa9f
    killer: 7
  - id: 6f518e92c24d
    killer: 0
  - id: 70cfce04f1ff
    killer: 13
  - id: 70f834f8338d
    killer: 4
  - id: 77805e72c8bc
    killer: 8
  - id: 77b20fda302d
    killer: 0
  - id: 789371b70586
    killer: 16
  - id: 78eee05b5ed4
    unviable: true
  - id: 873fe4d50658
    killer: 5
  - id: 87aa7a70c7d0
    killer: 9
  - id: 8caaa08cba9c
    killer: 17
  - id: 8fd5a45a797e
    killer: 0
  - id: 95c6328b5b77
    killer: 7
  - id: a06b3a9b2c2e
    killer: 5
  - id: b186bc0686c4
    unviable: true
  - id: c411ee798e5f
    killer: 13
  - id: c7a97ccb8daa
    killer: 1
  - id: c7c139b721a2
    killer: 0
  - id: cfcd5e56dfbf
    killer: 0
  - id: d12e694908d4
    killer: 15
  - id: d468e15cbb09
    killer: 2
  - id: e89b7bc2ae5d
    killer: 14
  - id: f25d36c50dab
    killer: 0
- path: crates/client/src/thread/tally.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::refusals::writing_on_cancels_it_and_a_refused_cancellation_asks_nothing
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_agent_that_resumes_from_its_checkpoint_gets_a_new_message_in_a_run_of_its_own
  - package: countersign
    target: test:client
    test: branches::an_agents_model_is_the_one_that_its_run_reports
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  - package: countersign
    target: test:client
    test: corrections::an_agent_is_never_said_to_have_changed_nothing
  - package: countersign
    target: test:client
    test: endings::a_call_that_the_agent_answered_is_not_handed_over
  - package: countersign
    target: test:client
    test: views::a_call_stops_streaming_at_its_own_end_while_its_run_goes_on
  mutants:
  - id: 1f46dc3a2cb3
    killer: 5
  - id: 564bf7d213a2
    killer: 0
  - id: 73d9baf5e1f5
    killer: 7
  - id: 7571512a47b5
    killer: 5
  - id: 8d19cffc93ee
    killer: 6
  - id: 9a3b6f214846
    killer: 4
  - id: a4ee8f557ea4
    killer: 1
  - id: cc0a72eb7eee
    killer: 3
  - id: d759bb76234c
    killer: 2
  - id: da3b5fce53be
    killer: 2
  - id: df14a7d2f4d4
    killer: 4
  - id: e68258c2e580
    killer: 0
  - id: f6ed4e154153
    killer: 5
  - id: ff2ad0920c2d
    killer: 8
- path: crates/client/src/thread/title.rs
  killers:
  - package: countersign
    target: test:client
    test: branches::an_attached_text_file_is_no_part_of_a_title_or_of_a_branchs_prompt
  mutants:
  - id: 0f1cc891cd3f
    killer: 0
  - id: 3a74c2a2effa
    killer: 0
  - id: 77f59b0a3015
    killer: 0
  - id: 942add6c5b82
    killer: 0
  - id: a4502ad8d4e1
    killer: 0
  - id: b31fed2bd8af
    killer: 0
- path: crates/client/src/thread/unsaved.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_agent_that_resumes_from_its_checkpoint_gets_a_new_message_in_a_run_of_its_own
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::the_shared_state_goes_back_and_the_usage_does_not
  - package: countersign
    target: test:client
    test: cut_off::a_reply_that_stalls_is_saved_whole
  - package: countersign
    target: test:client
    test: cut_off::most_of_a_reply_is_saved_at_any_moment_in_few_records
  - package: countersign
    target: test:client
    test: growth::a_patch_to_a_part_of_the_state_is_not_replayed_on_the_whole
  - package: countersign
    target: test:client
    test: growth::a_state_that_shrank_is_kept_with_its_patches_when_its_run_ends_or_its_client_does
  - package: countersign
    target: test:client
    test: growth::snapshots_are_stored_as_what_they_changed_and_opening_reads_only_the_latest_records
  - package: countersign
    target: test:client
    test: history::state_and_context_go_out_again_and_state_survives_a_restart
  - package: countersign
    target: test:client
    test: records::a_run_that_closes_no_message_is_saved_in_large_parts_and_without_raw_events
  - package: countersign
    target: test:client
    test: records::a_state_that_changed_a_little_is_saved_while_its_run_is_still_open
  - package: countersign
    target: test:client
    test: records::an_echoed_input_is_stored_only_as_far_as_it_is_new
  - package: countersign
    target: test:client
    test: records::small_snapshots_wait_to_be_saved_together_and_a_huge_one_is_saved_at_once
  - package: countersign
    target: test:client
    test: restarts::the_journal_holds_messages_and_not_their_deltas
  - package: countersign
    target: test:client
    test: updates::a_failed_patch_is_a_warning_and_another_custom_event_is_no_notice_and_is_not_stored
  mutants:
  - id: 0487b51b461c
    killer: 5
  - id: 0a7cf177606d
    unviable: true
  - id: 0feb8cb5fef4
    killer: 10
  - id: 13fd313eaf81
    killer: 10
  - id: 20c83a0199fb
    killer: 10
  - id: 26274036e444
    killer: 3
  - id: 2bf337a9b195
    killer: 2
  - id: 30553e8533a6
    killer: 10
  - id: 30cfe25c1f37
    killer: 4
  - id: 3d580168c9e2
    killer: 13
  - id: 64a97cb81e26
    killer: 12
  - id: 6e4299157d4a
    killer: 4
  - id: 7c1c8b2d3470
    killer: 8
  - id: 7f4cf8b6aaf6
    killer: 9
  - id: 8cd6545d69ab
    killer: 0
  - id: 9520ace9362d
    killer: 0
  - id: 959f45ea8962
    killer: 3
  - id: 99dcb5e0da0d
    killer: 8
  - id: ae75cd71ab42
    killer: 8
  - id: be5e580bb1d2
    killer: 11
  - id: d0aecf962c4f
    killer: 15
  - id: d2e579639953
    killer: 10
  - id: d5a59304f6bd
    killer: 7
  - id: dd4a1e34485d
    unviable: true
  - id: eeb7e791b6e7
    killer: 14
  - id: f6a31b3449cc
    killer: 5
  - id: f9153302e644
    killer: 6
  - id: fc71cc5a5b6c
    killer: 8
  - id: fe996a7d7ff5
    killer: 1
- path: crates/client/src/thread/view.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: approvals::a_decision_made_while_other_work_is_under_way_is_kept
  - package: countersign
    target: test:client
    test: approvals::stopping_an_idle_thread_does_nothing
  - package: countersign
    target: test:client
    test: audit::a_call_that_a_crash_cut_off_shows_its_start_and_an_unknown_outcome
  - package: countersign
    target: test:client
    test: batches::a_batch_is_saved_in_one_append_here_or_from_another_client
  - package: countersign
    target: test:client
    test: branches::the_shared_state_goes_back_and_the_usage_does_not
  - package: countersign
    target: test:client
    test: cut_off::a_reply_that_stalls_is_saved_whole
  - package: countersign
    target: test:client
    test: history::branches::regenerating_from_a_prompt_repeats_that_prompts_turn
  - package: countersign
    target: test:client
    test: subscribe::a_delta_travels_alone_and_unread_deltas_are_joined
  - package: countersign
    target: test:client
    test: subscribe::the_updates_always_lead_to_the_threads_later_snapshot
  - package: countersign
    target: test:client
    test: threads::a_list_shows_what_a_crash_or_the_clock_has_done_and_a_damaged_thread_costs_no_other
  mutants:
  - id: 01175b65be2e
    killer: 5
  - id: 03bd4a4d6358
    killer: 5
  - id: 062283aef343
    killer: 2
  - id: 16f660049b77
    killer: 2
  - id: 1aebca7bea53
    unviable: true
  - id: 434a2e158911
    killer: 11
  - id: 4357109c7d38
    killer: 8
  - id: 49e3e01c9bfa
    killer: 5
  - id: 53192a86985d
    unviable: true
  - id: 5bf216d701f8
    unviable: true
  - id: 7170c97e4bd3
    killer: 11
  - id: 75fb208975e4
    killer: 4
  - id: 7af9767e68fd
    killer: 0
  - id: 7d676b49a902
    killer: 0
  - id: 884ead6a70f0
    killer: 9
  - id: 96ea8da611ad
    killer: 1
  - id: a7cf54441d43
    killer: 3
  - id: a7e73278ba67
    killer: 8
  - id: afd6a0edb115
    killer: 2
  - id: b14868a0dadc
    killer: 10
  - id: b43d02fcdb20
    killer: 7
  - id: bbd7d6a796c5
    unviable: true
  - id: c2125a7f34dd
    killer: 7
  - id: c3d64585ee1e
    unviable: true
  - id: c75f721c73a5
    unviable: true
  - id: d5b54cd56999
    killer: 6
  - id: e6002c763ae1
    killer: 2
  - id: f217f7b9cd99
    killer: 0
  - id: fc932764e1d6
    killer: 1
  - id: feeee75dc5aa
    killer: 9
- path: crates/client/src/thread/yes_no.rs
  killers:
  - package: countersign
    target: lib:countersign
    test: thread::checkpoint::tests::a_change_to_what_the_fold_holds_comes_with_a_new_form
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_may_carry_an_edit_that_the_agent_offered_and_the_audit_has_it
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_failure_says_so_if_a_retry_would_send_a_yes_again
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_clear_answer_goes_as_it_is_and_the_audit_keeps_it
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_several_calls_shows_them_all_and_decides_them_all
  - package: countersign
    target: test:client
    test: agent_questions::forms::approve_and_deny_take_the_shape_that_the_schema_gives_them
  - package: countersign
    target: test:client
    test: agent_questions::forms::neither_is_offered_where_yes_is_unclear_or_needs_more
  - package: countersign
    target: test:client
    test: agent_questions::written::an_approval_in_words_takes_any_other_word_that_its_schema_lists
  - package: countersign
    target: test:client
    test: agent_questions::written::an_unclear_decision_is_refused_with_the_reason_and_a_clear_one_is_then_sent
  mutants:
  - id: 16afd3f08878
    killer: 0
  - id: 1ad900273bda
    killer: 6
  - id: 20d43e59e988
    killer: 4
  - id: 219f2d23b2f6
    killer: 7
  - id: 2b86fdd90181
    unviable: true
  - id: 31574dba47f2
    killer: 1
  - id: 3fcd15a5a7e6
    killer: 8
  - id: 42458eebb810
    killer: 8
  - id: 474a404935c9
    killer: 8
  - id: 4c043f70df73
    killer: 8
  - id: 538041c134b3
    killer: 7
  - id: 562028878e7e
    killer: 0
  - id: 59a5673bb5fc
    killer: 7
  - id: 5a815eb5e54d
    killer: 8
  - id: 5e29d12a1943
    killer: 3
  - id: 5f38c61ce94d
    killer: 3
  - id: 5ff4f3873435
    killer: 5
  - id: 68487cc6f84c
    killer: 12
  - id: 6ab63e4891b4
    killer: 11
  - id: 6bde81fb3636
    killer: 7
  - id: 6e17fca221d2
    killer: 6
  - id: 849671a7754d
    killer: 8
  - id: 84ce73e1fc5f
    unviable: true
  - id: 87374019324b
    killer: 8
  - id: 8bf8057a3531
    killer: 7
  - id: a22b6688e0ad
    killer: 4
  - id: a26589e341e1
    killer: 8
  - id: a2b3d1b4202e
    unviable: true
  - id: a32ced58efcb
    killer: 7
  - id: a4f905f748e8
    killer: 7
  - id: aafce4083d75
    killer: 4
  - id: acbc60928ac0
    killer: 7
  - id: aecadcdb8e61
    killer: 8
  - id: b097a2bcdb77
    killer: 7
  - id: b55721422cb0
    killer: 7
  - id: c1e6672830f3
    killer: 8
  - id: c299ef6105f4
    killer: 8
  - id: c91131c4f8ab
    killer: 8
  - id: cc9aa1d55e9d
    killer: 9
  - id: d86ac99860c6
    killer: 1
  - id: df0a18dde5ee
    killer: 5
  - id: e71efa359895
    killer: 0
  - id: e7d8d70f6166
    killer: 2
  - id: ef2d8706411d
    killer: 0
  - id: f7c4d561b0f7
    unviable: true
  - id: f7f0f4f5e538
    killer: 9
  - id: fecb57b55fa5
    killer: 10
- path: crates/client/src/thread.rs
  killers:
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::stopping_withdraws_an_answer_that_was_not_yet_sent
  - package: countersign
    target: test:client
    test: approvals::stopping_an_idle_thread_does_nothing
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: branches::effects::an_unknown_outcome_still_makes_a_free_tool_ask_in_the_turn_that_replaces_its_own
  - package: countersign
    target: test:client
    test: growth::a_large_checkpoint_is_not_written_again_for_a_small_change_by_the_client_that_wrote_it
  - package: countersign
    target: test:client
    test: growth::a_state_that_shrank_is_kept_with_its_patches_when_its_run_ends_or_its_client_does
  - package: countersign
    target: test:client
    test: growth::the_applications_state_is_stored_as_what_it_changed_however_deep_that_is
  - package: countersign
    target: test:client
    test: history::a_message_that_declined_a_question_stays_even_if_its_answer_does_not_fit_its_schema
  - package: countersign
    target: test:client
    test: output::an_answer_that_does_not_fit_is_an_error_and_the_thread_is_as_it_was
  - package: countersign
    target: test:client
    test: records::each_command_is_dated_when_it_is_given
  - package: countersign
    target: test:client
    test: threads::a_sidebar_follows_every_change_whoever_makes_it
  - package: countersign
    target: test:client
    test: threads::threads_are_listed_with_their_questions_and_none_is_read
  - package: countersign
    target: test:client
    test: updates::an_agents_question_is_announced_and_closed_whether_answered_or_expired
  mutants:
  - id: 002ac039a41b
    killer: 19
  - id: 0187ae697cd3
    killer: 2
  - id: 052673560a6a
    killer: 8
  - id: 0efe7370f2ad
    killer: 6
  - id: 10e8a921aeaa
    killer: 3
  - id: 29b491fdf118
    killer: 7
  - id: 2e689685ab1b
    killer: 14
  - id: 2f519398d486
    killer: 9
  - id: 4a905b19a9f0
    killer: 18
  - id: 517dc0f53c41
    killer: 4
  - id: 5856abf7be65
    killer: 7
  - id: 6669b7f4ea67
    killer: 19
  - id: 7133503005f8
    killer: 18
  - id: 7c2791e6fd7b
    killer: 0
  - id: 8aa11d6bafc5
    killer: 15
  - id: 8e978be52532
    killer: 8
  - id: 922c16a0c00d
    killer: 17
  - id: 933d8695bfc3
    killer: 11
  - id: 9b39df33ab72
    killer: 0
  - id: 9be60736cd42
    killer: 1
  - id: 9f24de981d1a
    killer: 17
  - id: a1ffcaec6e9d
    killer: 7
  - id: a39784ff2408
    killer: 15
  - id: ae8137104b24
    killer: 2
  - id: b109391def7f
    killer: 5
  - id: b1a39134cfee
    killer: 9
  - id: b3815ddf0c16
    killer: 0
  - id: bf8cf3ca6f58
    killer: 12
  - id: ca1a2e6c2981
    killer: 16
  - id: f16f003d1f3d
    killer: 10
  - id: fef776875097
    killer: 13
generalized:
  version: 3
  killers:
  - package: countersign
    target: lib:countersign
    test: calls::format_1::tests::every_sentence_of_format_1_gives_back_the_facts_that_it_was_made_from
  - package: countersign
    target: lib:countersign
    test: policy::glob::automaton::tests::it_matches_exactly_what_globset_does
  - package: countersign
    target: lib:countersign
    test: policy::glob::automaton::tests::syntax_that_globset_does_not_write_is_refused
  - package: countersign
    target: lib:countersign
    test: policy::path::tests::windows_drops_what_ends_a_name_and_may_take_a_short_name_for_any
  - package: countersign
    target: lib:countersign
    test: thread::checkpoint::tests::a_change_to_what_the_fold_holds_comes_with_a_new_form
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::a_claim_is_found_at_either_end_of_a_long_reply
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::a_reply_that_reports_or_promises_a_change_is_a_claim
  - package: countersign
    target: lib:countersign
    test: thread::claims::tests::ordinary_chat_an_answer_about_a_file_and_a_refusal_are_none
  - package: countersign
    target: test:client
    test: agent_questions::a_call_that_is_streamed_again_on_resuming_appears_once
  - package: countersign
    target: test:client
    test: agent_questions::a_confirmation_of_another_tool_does_not_share_the_question_of_our_call_with_its_id
  - package: countersign
    target: test:client
    test: agent_questions::a_local_call_does_not_run_on_an_approval_that_has_expired
  - package: countersign
    target: test:client
    test: agent_questions::a_question_that_is_no_approval_takes_no_denial
  - package: countersign
    target: test:client
    test: agent_questions::a_question_that_was_reported_as_expired_stays_so_if_the_clock_is_reset_to_1970
  - package: countersign
    target: test:client
    test: agent_questions::an_agent_that_refuses_a_resume_does_not_block_the_thread_everywhere
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_is_sent_again_only_on_a_retry_and_only_if_it_never_arrived
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_may_carry_an_edit_that_the_agent_offered_and_the_audit_has_it
  - package: countersign
    target: test:client
    test: agent_questions::an_answer_sent_as_a_command_keeps_the_other_forwarded_props
  - package: countersign
    target: test:client
    test: agent_questions::an_approval_given_in_time_holds_while_its_call_waits_its_turn
  - package: countersign
    target: test:client
    test: agent_questions::an_edit_is_refused_if_the_agent_might_ignore_it
  - package: countersign
    target: test:client
    test: agent_questions::an_expired_question_cannot_be_resolved_and_is_sent_as_cancelled
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_card_names_each_other_way_in_which_the_agent_states_the_call
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_denied_call_that_the_agent_asks_about_again_is_still_open
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_denied_call_that_the_agent_passes_over_is_denied_as_its_run_ends
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_failure_says_so_if_a_retry_would_send_a_yes_again
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_local_call_that_the_agent_asks_about_waits_whatever_a_rule_allows
  - package: countersign
    target: test:client
    test: agent_questions::approvals::a_rules_denial_answers_the_agents_approval
  - package: countersign
    target: test:client
    test: agent_questions::approvals::an_edit_may_be_offered_in_a_branch_of_the_schema_and_must_be_an_object
  - package: countersign
    target: test:client
    test: agent_questions::approvals::another_question_about_a_call_is_no_approval_whatever_its_answer
  - package: countersign
    target: test:client
    test: agent_questions::approvals::the_person_is_told_if_their_message_waits_behind_another_question
  - package: countersign
    target: test:client
    test: agent_questions::approving_the_agents_own_tool_runs_nothing_and_invents_no_result
  - package: countersign
    target: test:client
    test: agent_questions::arguments_that_metadata_gives_as_text_are_shown_as_their_value
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_call_in_metadata_is_shown_only_on_a_question_that_says_it_is_about_a_call
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_call_in_metadata_is_shown_unless_it_is_ours_or_in_doubt
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_clear_answer_goes_as_it_is_and_the_audit_keeps_it
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_one_call_is_about_the_streamed_call_with_the_same_arguments
  - package: countersign
    target: test:client
    test: agent_questions::forms::a_review_of_several_calls_shows_them_all_and_decides_them_all
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_event_that_holds_only_a_question_and_its_schema_shows_just_the_question
  - package: countersign
    target: test:client
    test: agent_questions::forms::an_on_interrupt_event_is_a_question_whose_cancellation_is_false
  - package: countersign
    target: test:client
    test: agent_questions::forms::approve_and_deny_take_the_shape_that_the_schema_gives_them
  - package: countersign
    target: test:client
    test: agent_questions::forms::neither_is_offered_where_yes_is_unclear_or_needs_more
  - package: countersign
    target: test:client
    test: agent_questions::forms::what_came_of_a_local_call_is_told_within_a_closed_schema
  - package: countersign
    target: test:client
    test: agent_questions::made_up::a_call_is_left_out_of_the_history_only_if_it_names_the_approvals_call_and_tool
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_call_to_a_tool_that_is_added_or_removed_during_the_run_is_not_the_agents
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_confirmation_cannot_pose_as_the_approval_of_a_local_tool
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_denied_confirmation_closes_its_own_call_and_leaves_another_to_the_agent
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::a_models_unknown_tool_is_an_error_even_behind_a_server
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::an_answer_that_may_have_arrived_is_in_no_later_request
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::beside_our_own_calls_it_is_left_to_the_agent_for_one_run
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::nobody_is_asked_about_a_call_that_the_agent_drops_from_its_snapshot
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::such_a_question_expires_holds_back_the_queue_and_closes_with_its_branch
  - package: countersign
    target: test:client
    test: agent_questions::own_calls::the_person_gives_the_result_of_a_call_that_nobody_else_will_answer
  - package: countersign
    target: test:client
    test: agent_questions::refusals::a_run_that_gives_nothing_gets_a_notice
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_answer_that_the_agent_took_before_its_error_is_not_asked_for_or_warned_of_again
  - package: countersign
    target: test:client
    test: agent_questions::refusals::an_error_after_a_reply_is_no_refusal_and_a_denied_call_stays_denied
  - package: countersign
    target: test:client
    test: agent_questions::refusals::the_question_is_open_again_and_nothing_goes_until_the_person_decides
  - package: countersign
    target: test:client
    test: agent_questions::refusals::writing_on_cancels_it_and_a_refused_cancellation_asks_nothing
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_call_whose_id_is_its_interrupts_gets_its_denial_ahead_of_a_new_message
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_dialect_learns_which_run_is_resumed
  - package: countersign
    target: test:client
    test: agent_questions::resuming::a_second_round_of_questions_is_answered_alone
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_agent_that_resumes_from_its_checkpoint_gets_a_new_message_in_a_run_of_its_own
  - package: countersign
    target: test:client
    test: agent_questions::resuming::an_answer_that_never_got_through_goes_with_every_retry
  - package: countersign
    target: test:client
    test: agent_questions::resuming::that_message_is_kept_if_the_run_before_it_fails
  - package: countersign
    target: test:client
    test: agent_questions::resuming::writing_on_withdraws_an_unsent_answer_since_any_may_be_a_yes
  - package: countersign
    target: test:client
    test: agent_questions::stopping_withdraws_an_answer_that_was_not_yet_sent
  - package: countersign
    target: test:client
    test: agent_questions::tanstack_is_told_the_reason_for_a_denial_though_its_schema_has_no_room_for_one
  - package: countersign
    target: test:client
    test: agent_questions::the_agents_approval_of_a_local_tool_is_asked_once
  - package: countersign
    target: test:client
    test: agent_questions::written::agno_may_be_given_a_result_since_it_pauses_for_one_as_for_an_approval
  - package: countersign
    target: test:client
    test: agent_questions::written::an_approval_in_words_takes_any_other_word_that_its_schema_lists
  - package: countersign
    target: test:client
    test: agent_questions::written::an_unclear_decision_is_refused_with_the_reason_and_a_clear_one_is_then_sent
  - package: countersign
    target: test:client
    test: approvals::a_decision_made_while_other_work_is_under_way_is_kept
  - package: countersign
    target: test:client
    test: approvals::a_denied_call_is_not_asked_again_and_repeating_it_ends_the_turn
  - package: countersign
    target: test:client
    test: approvals::a_different_call_after_a_denial_asks_as_usual
  - package: countersign
    target: test:client
    test: approvals::a_free_call_that_the_agent_does_not_list_as_pending_asks
  - package: countersign
    target: test:client
    test: approvals::a_handed_over_call_asks_and_is_answered_by_a_tool_message
  - package: countersign
    target: test:client
    test: approvals::a_question_that_a_stop_closed_is_asked_again_on_a_retry
  - package: countersign
    target: test:client
    test: approvals::an_edit_replaces_the_arguments_whole_and_the_model_is_told
  - package: countersign
    target: test:client
    test: approvals::calls_are_decided_in_any_order_and_answered_in_call_order
  - package: countersign
    target: test:client
    test: approvals::stopping_an_idle_thread_does_nothing
  - package: countersign
    target: test:client
    test: approvals::updates_tell_the_life_of_a_call_in_order
  - package: countersign
    target: test:client
    test: approvals::writing_on_declines_what_waits_and_a_late_approval_is_refused
  - package: countersign
    target: test:client
    test: arguments::a_new_default_is_shown_again_and_is_not_blamed_on_the_person
  - package: countersign
    target: test:client
    test: arguments::a_rule_decides_without_waiting_for_a_lookup_and_the_audit_names_it
  - package: countersign
    target: test:client
    test: arguments::a_schema_that_takes_anything_still_gets_an_exact_object
  - package: countersign
    target: test:client
    test: arguments::a_tools_own_check_refuses_proposals_and_edits
  - package: countersign
    target: test:client
    test: arguments::an_edit_may_gain_defaults_at_any_depth_but_not_change_or_nest_too_deeply
  - package: countersign
    target: test:client
    test: arguments::arguments_that_were_encoded_twice_go_back_as_the_object_that_ran
  - package: countersign
    target: test:client
    test: arguments::defaults_are_shown_at_every_depth
  - package: countersign
    target: test:client
    test: arguments::nobody_is_asked_until_a_predicate_has_looked_its_answer_up
  - package: countersign
    target: test:client
    test: arguments::the_model_is_not_told_that_an_edited_call_ran_if_it_never_did
  - package: countersign
    target: test:client
    test: audit::a_call_that_a_crash_cut_off_shows_its_start_and_an_unknown_outcome
  - package: countersign
    target: test:client
    test: audit::a_call_that_ran_after_its_target_changed_names_the_new_one
  - package: countersign
    target: test:client
    test: audit::a_grant_is_cited_where_it_was_given_and_where_it_was_used
  - package: countersign
    target: test:client
    test: audit::a_later_call_with_the_same_id_and_tool_has_an_entry_of_its_own
  - package: countersign
    target: test:client
    test: audit::a_later_rule_is_cited_only_where_it_decides
  - package: countersign
    target: test:client
    test: audit::a_rule_is_cited_as_it_stood_and_a_call_that_did_not_start_ran_with_nothing
  - package: countersign
    target: test:client
    test: audit::a_stop_names_the_person_and_is_no_denial_that_a_retry_would_repeat
  - package: countersign
    target: test:client
    test: audit::an_agents_own_call_names_the_branch_that_it_was_asked_about_on
  - package: countersign
    target: test:client
    test: audit::an_edited_call_shows_what_was_proposed_shown_and_run_and_by_whose_word
  - package: countersign
    target: test:client
    test: batches::a_batch_and_a_condition_are_read_as_the_schema_says
  - package: countersign
    target: test:client
    test: batches::a_batch_is_saved_in_one_append_here_or_from_another_client
  - package: countersign
    target: test:client
    test: batches::a_decision_carries_on_a_turn_that_a_grant_has_freed_and_an_empty_batch_does_not
  - package: countersign
    target: test:client
    test: batches::an_always_in_a_batch_overrides_no_other_decision_and_is_given_once
  - package: countersign
    target: test:client
    test: batches::one_refused_decision_leaves_the_whole_thread_as_it_was
  - package: countersign
    target: test:client
    test: batches::the_refusal_of_a_single_decision_does_not_speak_of_a_batch
  - package: countersign
    target: test:client
    test: branches::a_command_that_cannot_go_back_says_why_and_writes_nothing
  - package: countersign
    target: test:client
    test: branches::a_message_that_the_agent_renamed_can_be_edited
  - package: countersign
    target: test:client
    test: branches::an_agent_with_its_own_history_is_told_to_go_back_and_the_person_if_it_did_not
  - package: countersign
    target: test:client
    test: branches::an_agents_model_is_the_one_that_its_run_reports
  - package: countersign
    target: test:client
    test: branches::an_attached_text_file_is_no_part_of_a_title_or_of_a_branchs_prompt
  - package: countersign
    target: test:client
    test: branches::an_edit_drops_all_that_followed_and_regenerating_then_keeps_the_edit
  - package: countersign
    target: test:client
    test: branches::an_edit_of_the_text_keeps_the_attachments_and_parts_replace_them
  - package: countersign
    target: test:client
    test: branches::an_encrypted_value_on_another_branch_goes_to_no_other_agent
  - package: countersign
    target: test:client
    test: branches::an_imported_message_can_be_answered_again_or_edited
  - package: countersign
    target: test:client
    test: branches::branches_survive_a_restart_and_switching_stores_no_copy_of_them
  - package: countersign
    target: test:client
    test: branches::each_answer_records_its_model_which_is_told_how_often_it_has_tried
  - package: countersign
    target: test:client
    test: branches::effects::a_call_that_did_not_run_is_no_precedent
  - package: countersign
    target: test:client
    test: branches::effects::a_call_that_ran_with_an_edit_is_said_to_have_had_other_arguments
  - package: countersign
    target: test:client
    test: branches::effects::a_later_turn_repeats_a_call_only_if_its_arguments_mean_the_same_at_every_depth
  - package: countersign
    target: test:client
    test: branches::effects::a_repeat_is_known_by_its_server_and_not_by_the_name_that_the_model_sees
  - package: countersign
    target: test:client
    test: branches::effects::a_replacing_turn_asks_whatever_the_arguments_and_a_later_one_only_for_the_same_call
  - package: countersign
    target: test:client
    test: branches::effects::an_allow_rule_repeats_nothing_either_but_a_tool_that_never_asks_just_runs
  - package: countersign
    target: test:client
    test: branches::effects::an_unknown_outcome_still_makes_a_free_tool_ask_in_the_turn_that_replaces_its_own
  - package: countersign
    target: test:client
    test: branches::effects::approving_one_repeat_does_not_spare_the_next_in_the_same_turn
  - package: countersign
    target: test:client
    test: branches::effects::going_back_in_two_turns_in_a_row_repeats_the_call_of_neither
  - package: countersign
    target: test:client
    test: branches::effects::leaving_a_branch_closes_its_questions_and_withdraws_its_approvals_for_good
  - package: countersign
    target: test:client
    test: branches::effects::regenerating_a_turn_that_paid_asks_under_a_grant_and_the_audit_has_both_branches
  - package: countersign
    target: test:client
    test: branches::forks_follow_the_current_branch_through_its_ancestors
  - package: countersign
    target: test:client
    test: branches::regenerating_asks_again_without_the_old_answer_and_keeps_that_on_its_branch
  - package: countersign
    target: test:client
    test: branches::the_shared_state_goes_back_and_the_usage_does_not
  - package: countersign
    target: test:client
    test: bridge::a_notice_reaches_the_application_and_a_stop_reaches_the_model
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_is_about_what_was_typed_and_goes_before_an_attachment
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_is_given_again_once_a_long_reply_has_followed_it
  - package: countersign
    target: test:client
    test: bridge::briefing::a_briefing_stays_in_front_of_its_message_for_the_model_and_is_in_no_view
  - package: countersign
    target: test:client
    test: bridge::briefing::a_message_that_the_model_has_seen_gets_no_new_briefing
  - package: countersign
    target: test:client
    test: corrections::a_call_of_a_run_that_broke_off_is_said_not_to_have_run
  - package: countersign
    target: test:client
    test: corrections::a_change_that_ran_does_not_cover_one_that_did_not_unless_it_mends_an_invalid_call
  - package: countersign
    target: test:client
    test: corrections::a_claim_after_no_call_a_read_or_a_denial_is_told_that_nothing_changed
  - package: countersign
    target: test:client
    test: corrections::a_correction_is_announced_and_stays_after_its_reply_through_a_restart
  - package: countersign
    target: test:client
    test: corrections::a_reply_that_disowns_every_change_is_told_which_one_did_not_run
  - package: countersign
    target: test:client
    test: corrections::a_tool_of_unknown_kind_may_have_changed_something_even_if_it_failed
  - package: countersign
    target: test:client
    test: corrections::an_agent_is_never_said_to_have_changed_nothing
  - package: countersign
    target: test:client
    test: corrections::an_agents_call_that_only_a_snapshot_shows_bears_out_a_claim_in_that_turn_alone
  - package: countersign
    target: test:client
    test: corrections::claims::a_claim_needs_no_subject_after_a_short_opening
  - package: countersign
    target: test:client
    test: corrections::claims::a_list_of_things_is_not_taken_for_another_language
  - package: countersign
    target: test:client
    test: corrections::claims::a_new_state_is_a_claim_if_it_was_asked_for_or_is_a_files
  - package: countersign
    target: test:client
    test: corrections::claims::a_number_or_a_missing_space_is_not_taken_for_a_files_name
  - package: countersign
    target: test:client
    test: corrections::claims::a_past_form_that_only_describes_something_is_no_claim
  - package: countersign
    target: test:client
    test: corrections::claims::what_follows_a_negation_or_a_condition_is_not_claimed
  - package: countersign
    target: test:client
    test: cut_off::a_reply_that_stalls_is_saved_whole
  - package: countersign
    target: test:client
    test: cut_off::most_of_a_reply_is_saved_at_any_moment_in_few_records
  - package: countersign
    target: test:client
    test: encrypted::each_agent_gets_back_its_own_values_and_no_others
  - package: countersign
    target: test:client
    test: encrypted::imported_values_in_messages_of_every_role_are_the_first_agents
  - package: countersign
    target: test:client
    test: endings::a_call_that_the_agent_answered_is_not_handed_over
  - package: countersign
    target: test:client
    test: endings::a_run_that_finishes_under_another_id_is_the_run_that_started
  - package: countersign
    target: test:client
    test: endings::a_stream_has_thirty_seconds_by_the_clock_to_close_after_its_run
  - package: countersign
    target: test:client
    test: endings::after_any_other_ending_nothing_runs_and_the_calls_are_answered
  - package: countersign
    target: test:client
    test: expiry::a_late_decision_from_elsewhere_is_refused_even_if_the_holder_is_asleep
  - package: countersign
    target: test:client
    test: expiry::exactly_the_questions_that_were_due_stay_expired
  - package: countersign
    target: test:client
    test: expiry::of_two_deadlines_the_earlier_is_shown
  - package: countersign
    target: test:client
    test: expiry::what_was_reported_as_expired_stays_so_when_the_clock_is_set_back
  - package: countersign
    target: test:client
    test: formats::a_thread_stored_in_format_1_opens_whole_and_goes_on
  - package: countersign
    target: test:client
    test: formats::branches_and_a_queue_stored_in_format_2_open_whole_and_go_on
  - package: countersign
    target: test:client
    test: formats::in_format_1_a_result_that_only_reads_like_an_edit_is_kept_whole
  - package: countersign
    target: test:client
    test: frameworks::adks_real_result_replaces_the_one_that_asked_for_confirmation
  - package: countersign
    target: test:client
    test: frameworks::agent_framework_is_left_to_answer_its_own_call_of_a_mixed_batch
  - package: countersign
    target: test:client
    test: frameworks::each_approval_is_one_card_and_is_answered_as_its_framework_expects
  - package: countersign
    target: test:client
    test: grants::a_grant_and_a_consent_lapse_with_the_tools_revision
  - package: countersign
    target: test:client
    test: grants::a_grant_covers_one_tool_and_only_the_threads_and_arguments_of_its_scope
  - package: countersign
    target: test:client
    test: grants::a_grant_is_said_to_have_lapsed_only_where_it_would_have_spared_the_question
  - package: countersign
    target: test:client
    test: grants::a_grant_is_saved_though_another_gets_in_just_before_it
  - package: countersign
    target: test:client
    test: grants::a_grant_lapses_with_its_tools_definition_or_target_and_the_question_says_so
  - package: countersign
    target: test:client
    test: grants::a_grant_that_a_rule_would_override_is_not_offered_and_is_refused
  - package: countersign
    target: test:client
    test: grants::a_grant_that_was_reported_as_not_saved_is_not_saved_later
  - package: countersign
    target: test:client
    test: grants::a_store_can_find_a_grant_in_its_record_and_end_it
  - package: countersign
    target: test:client
    test: grants::a_waiting_thread_does_not_take_an_old_grant_for_news
  - package: countersign
    target: test:client
    test: grants::after_an_unknown_outcome_the_tool_asks_for_the_rest_of_the_turn
  - package: countersign
    target: test:client
    test: grants::an_allow_rule_is_no_obstacle_to_a_grant_but_a_doubt_is
  - package: countersign
    target: test:client
    test: grants::conditions::a_card_suggests_a_condition_only_where_one_is_sound
  - package: countersign
    target: test:client
    test: grants::conditions::a_condition_that_does_not_cover_its_own_call_is_refused
  - package: countersign
    target: test:client
    test: grants::conditions::a_folder_covers_only_paths_that_plainly_lie_in_it
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_its_listing_the_audit_and_the_outlook_show_the_whole_condition
  - package: countersign
    target: test:client
    test: grants::conditions::a_grant_with_a_condition_is_erased_with_the_thread_that_it_was_given_in
  - package: countersign
    target: test:client
    test: grants::conditions::a_rule_can_allow_a_command_by_its_start_but_not_deny_one
  - package: countersign
    target: test:client
    test: grants::conditions::every_path_of_a_move_or_a_list_must_lie_in_its_folder
  - package: countersign
    target: test:client
    test: grants::conditions::no_condition_covers_a_sensitive_call
  - package: countersign
    target: test:client
    test: grants::conditions::the_start_of_a_command_covers_one_plain_command_in_the_same_place
  - package: countersign
    target: test:client
    test: grants::grants_say_what_they_cover_and_are_revoked_one_by_one
  - package: countersign
    target: test:client
    test: grants::grants_that_are_given_together_are_all_kept_if_they_differ_in_anything
  - package: countersign
    target: test:client
    test: grants::settling::a_changed_preview_asks_again_only_for_the_call_that_the_person_approved
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_from_another_thread_settles_a_waiting_one_unprompted
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_settles_a_question_only_before_its_deadline_though_no_timer_has_fired
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_settles_nothing_until_a_broken_policy_is_repaired
  - package: countersign
    target: test:client
    test: grants::settling::a_grant_that_a_crash_kept_from_being_saved_is_saved_but_a_revoked_one_is_not
  - package: countersign
    target: test:client
    test: grants::settling::a_late_yes_names_the_grant_and_a_late_no_stops_a_call_that_has_not_started
  - package: countersign
    target: test:client
    test: grants::settling::a_thread_that_was_closed_meanwhile_runs_a_settled_call_only_when_told_to_go_on
  - package: countersign
    target: test:client
    test: grants::settling::questions_that_the_grant_would_not_have_spared_stay_open
  - package: countersign
    target: test:client
    test: grants::settling::revoking_a_grant_asks_again_about_what_it_settled_whatever_other_grants_remain
  - package: countersign
    target: test:client
    test: grants::settling::withdrawing_the_approval_asks_again_about_all_that_its_grant_settled
  - package: countersign
    target: test:client
    test: grants::the_outlook_names_sensitive_calls_where_they_are_an_exception
  - package: countersign
    target: test:client
    test: growth::a_checkpoint_that_is_damaged_or_of_other_records_is_passed_over
  - package: countersign
    target: test:client
    test: growth::a_large_checkpoint_is_not_written_again_for_a_small_change_by_the_client_that_wrote_it
  - package: countersign
    target: test:client
    test: growth::a_large_checkpoint_is_not_written_again_for_a_small_change_even_after_a_restart
  - package: countersign
    target: test:client
    test: growth::a_patch_to_a_part_of_the_state_is_not_replayed_on_the_whole
  - package: countersign
    target: test:client
    test: growth::a_state_that_shrank_is_kept_with_its_patches_when_its_run_ends_or_its_client_does
  - package: countersign
    target: test:client
    test: growth::snapshots_are_stored_as_what_they_changed_and_opening_reads_only_the_latest_records
  - package: countersign
    target: test:client
    test: growth::switching_back_to_a_long_branch_reads_only_its_latest_records
  - package: countersign
    target: test:client
    test: growth::the_applications_state_is_stored_as_what_it_changed_however_deep_that_is
  - package: countersign
    target: test:client
    test: handover::a_call_to_a_tool_that_we_lack_is_the_agents_if_a_snapshot_has_its_result
  - package: countersign
    target: test:client
    test: handover::a_finished_run_does_not_vouch_for_one_that_is_cut_short_after_it
  - package: countersign
    target: test:client
    test: handover::a_later_run_of_the_stream_replaces_the_text_and_calls_of_a_replayed_one
  - package: countersign
    target: test:client
    test: handover::a_run_that_shows_nothing_new_gets_a_notice
  - package: countersign
    target: test:client
    test: handover::an_agent_may_list_a_call_of_its_own_as_pending
  - package: countersign
    target: test:client
    test: history::a_message_that_declined_a_question_stays_even_if_its_answer_does_not_fit_its_schema
  - package: countersign
    target: test:client
    test: history::an_agent_that_echoes_the_history_doubles_nothing
  - package: countersign
    target: test:client
    test: history::branches::a_branch_is_dated_by_the_start_of_its_latest_turn
  - package: countersign
    target: test:client
    test: history::branches::a_new_branch_shows_who_approved_the_agents_calls_only_up_to_its_fork
  - package: countersign
    target: test:client
    test: history::branches::a_thread_does_not_go_back_while_its_agent_is_replying
  - package: countersign
    target: test:client
    test: history::branches::an_agent_that_answers_the_words_from_before_an_edit_is_reported_once_in_the_turn
  - package: countersign
    target: test:client
    test: history::branches::an_agent_that_rewords_the_messages_of_a_thread_with_one_branch_is_not_reported
  - package: countersign
    target: test:client
    test: history::branches::regenerating_from_a_prompt_repeats_that_prompts_turn
  - package: countersign
    target: test:client
    test: history::no_snapshot_can_change_erase_or_answer_a_call
  - package: countersign
    target: test:client
    test: history::snapshots::a_later_result_replaces_an_earlier_one_even_where_the_prompt_is_gone
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_follows_the_kept_calls_before_it_in_its_turn
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_of_the_latest_run_comes_last_unless_its_message_can_take_it_back
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_of_the_turn_before_goes_out_ahead_of_the_new_message
  - package: countersign
    target: test:client
    test: history::snapshots::a_lost_call_stays_with_its_prompt_when_a_snapshot_swaps_two_turns
  - package: countersign
    target: test:client
    test: history::snapshots::calls_keep_the_models_order_when_one_is_put_back_or_is_the_agents
  - package: countersign
    target: test:client
    test: history::snapshots::lost_calls_of_the_latest_run_go_on_either_side_of_one_that_was_kept
  - package: countersign
    target: test:client
    test: history::state_and_context_go_out_again_and_state_survives_a_restart
  - package: countersign
    target: test:client
    test: history::unanswered::a_denial_is_not_lent_to_a_later_call_with_the_id_of_its_confirmation
  - package: countersign
    target: test:client
    test: history::unanswered::a_denial_whose_run_broke_off_is_the_result_of_the_call_and_of_its_confirmation
  - package: countersign
    target: test:client
    test: limits::a_stored_thread_opens_whole_under_any_limits
  - package: countersign
    target: test:client
    test: limits::no_call_starts_once_the_threads_results_have_reached_their_limit
  - package: countersign
    target: test:client
    test: limits::past_a_limit_the_turn_fails_nothing_runs_and_no_call_dangles
  - package: countersign
    target: test:client
    test: limits::questions_that_come_as_events_are_limited_in_number_and_in_size
  - package: countersign
    target: test:client
    test: live_policy::a_change_that_comes_while_a_start_is_being_saved_holds_too
  - package: countersign
    target: test:client
    test: live_policy::a_client_can_decline_for_another_whatever_its_own_policy_says
  - package: countersign
    target: test:client
    test: live_policy::a_client_cannot_approve_for_another_what_its_own_policy_denies
  - package: countersign
    target: test:client
    test: live_policy::a_deny_rule_that_comes_while_a_start_is_being_saved_stops_an_unchanged_tool
  - package: countersign
    target: test:client
    test: media::an_agent_that_declares_no_version_is_told_of_an_image_in_words_also_after_a_restart
  - package: countersign
    target: test:client
    test: media::an_edited_call_keeps_its_parts_after_the_sentence_about_the_edit
  - package: countersign
    target: test:client
    test: optionals::a_typed_tool_is_offered_with_no_mention_of_null
  - package: countersign
    target: test:client
    test: optionals::null_for_an_option_is_absent_on_the_card
  - package: countersign
    target: test:client
    test: optionals::null_that_a_schema_refuses_is_absent_unless_the_argument_is_required
  - package: countersign
    target: test:client
    test: output::a_model_gets_the_schema_and_reads_of_it_after_the_message
  - package: countersign
    target: test:client
    test: output::a_stored_thread_has_the_schema_of_its_latest_turn
  - package: countersign
    target: test:client
    test: output::a_turn_that_made_a_call_is_kept_when_its_answer_does_not_fit_and_can_be_regenerated
  - package: countersign
    target: test:client
    test: output::a_type_goes_in_and_a_value_comes_out_for_that_turn_alone
  - package: countersign
    target: test:client
    test: output::an_answer_that_does_not_fit_is_an_error_and_the_thread_is_as_it_was
  - package: countersign
    target: test:client
    test: pipeline::middleware_changes_events_and_its_panic_only_fails_the_turn
  - package: countersign
    target: test:client
    test: policy::a_condition_keeps_both_of_its_bounds_on_one_argument
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_asks_about_text_that_may_be_its_own_composed_otherwise
  - package: countersign
    target: test:client
    test: policy::a_deny_rule_that_cannot_be_judged_asks_and_says_why
  - package: countersign
    target: test:client
    test: policy::a_path_from_elsewhere_plainly_misses_an_allow_rule_and_leaves_a_deny_rule_in_doubt
  - package: countersign
    target: test:client
    test: policy::a_rule_about_a_tool_or_an_argument_that_does_not_exist_gets_a_warning
  - package: countersign
    target: test:client
    test: policy::a_rule_sees_the_argument_that_an_equivalent_call_covers
  - package: countersign
    target: test:client
    test: policy::a_servers_tool_is_allowed_only_by_its_full_name_and_denied_by_any
  - package: countersign
    target: test:client
    test: policy::an_edit_is_judged_again_and_one_that_a_rule_denies_leaves_the_question_open
  - package: countersign
    target: test:client
    test: policy::an_equivalent_call_brings_only_the_deny_and_ask_rules_of_its_own_tool
  - package: countersign
    target: test:client
    test: policy::an_explanation_names_the_rule_that_decides_and_how_each_other_fares
  - package: countersign
    target: test:client
    test: policy::an_explanation_says_what_is_wrong_with_each_argument
  - package: countersign
    target: test:client
    test: policy::an_outlook_gives_the_usual_decision_and_the_rules_that_may_change_it
  - package: countersign
    target: test:client
    test: policy::conditions::a_choice_of_values_covers_each_of_them_and_no_other
  - package: countersign
    target: test:client
    test: policy::conditions::a_folder_does_not_cover_what_is_hidden_in_it
  - package: countersign
    target: test:client
    test: policy::each_call_of_a_run_is_judged_alone_and_the_model_gets_the_rules_reason
  - package: countersign
    target: test:client
    test: policy::file::a_character_that_cannot_be_seen_makes_no_deny_rule_miss
  - package: countersign
    target: test:client
    test: policy::file::a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::file::a_file_reads_the_same_however_it_was_saved
  - package: countersign
    target: test:client
    test: policy::file::whatever_is_not_understood_is_an_error_at_its_line
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_glob_also_covers_text_that_is_no_path
  - package: countersign
    target: test:client
    test: policy::globs::a_deny_rule_for_a_server_covers_its_tools
  - package: countersign
    target: test:client
    test: policy::globs::a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded
  - package: countersign
    target: test:client
    test: policy::globs::a_name_is_found_in_every_folder
  - package: countersign
    target: test:client
    test: policy::globs::a_path_from_another_place_asks_in_braces_and_behind_a_wildcard_too
  - package: countersign
    target: test:client
    test: policy::globs::a_path_that_climbs_is_not_allowed_even_if_it_is_spelt_out
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_names_a_folder_covers_all_that_is_in_it
  - package: countersign
    target: test:client
    test: policy::globs::a_rule_that_would_cover_nothing_is_refused
  - package: countersign
    target: test:client
    test: policy::globs::a_space_at_an_end_counts_only_if_it_is_escaped
  - package: countersign
    target: test:client
    test: policy::globs::a_very_deep_path_is_judged_in_one_pass
  - package: countersign
    target: test:client
    test: policy::globs::a_wildcard_spells_out_no_operator_and_no_climb
  - package: countersign
    target: test:client
    test: policy::globs::an_allow_rule_says_which_hazard_made_it_miss
  - package: countersign
    target: test:client
    test: policy::globs::stars_in_a_class_are_mere_members
  - package: countersign
    target: test:client
    test: policy::globs::two_stars_allow_a_slash_wherever_they_stand
  - package: countersign
    target: test:client
    test: policy::globs::two_stars_allow_no_climbing_and_no_second_command
  - package: countersign
    target: test:client
    test: policy::globs::what_one_alternative_spells_out_is_not_allowed_in_another
  - package: countersign
    target: test:client
    test: policy::globs::what_only_resembles_a_glob_or_a_variable_is_mere_text
  - package: countersign
    target: test:client
    test: policy::globs::wildcards_alone_and_plain_values_cover_no_more_than_they_say
  - package: countersign
    target: test:client
    test: policy::matchers::a_deny_rule_sees_through_backslashes_doubled_slashes_and_the_case_of_a_path_that_climbs
  - package: countersign
    target: test:client
    test: policy::matchers::a_deny_rule_that_is_read_both_as_text_and_as_a_glob_asks_if_either_reading_is_in_doubt
  - package: countersign
    target: test:client
    test: policy::matchers::a_file_systems_other_name_for_a_path_does_not_pass_a_deny_rule
  - package: countersign
    target: test:client
    test: policy::matchers::a_letter_outside_ascii_does_not_slip_past_a_wildcard_for_one_character
  - package: countersign
    target: test:client
    test: policy::matchers::equals_compares_values_of_one_type
  - package: countersign
    target: test:client
    test: policy::matchers::under_compares_the_components_of_a_path
  - package: countersign
    target: test:client
    test: policy::only_a_deny_or_ask_rule_that_applies_is_a_restriction
  - package: countersign
    target: test:client
    test: policy::rules_that_are_written_as_json_hold_and_a_faulty_one_is_named
  - package: countersign
    target: test:client
    test: previews::a_call_that_no_longer_fits_its_tool_after_the_lookup_fails
  - package: countersign
    target: test:client
    test: previews::a_later_grant_does_not_settle_a_question_about_a_changed_preview
  - package: countersign
    target: test:client
    test: previews::a_rule_that_comes_during_the_lookup_spares_the_question
  - package: countersign
    target: test:client
    test: previews::a_tool_that_looks_up_whether_to_ask_is_waited_for_and_then_obeyed
  - package: countersign
    target: test:client
    test: previews::a_turn_can_be_stopped_or_cut_off_while_a_preview_is_looked_up
  - package: countersign
    target: test:client
    test: previews::the_audit_names_the_server_that_took_over_during_the_lookup
  - package: countersign
    target: test:client
    test: previews::the_tool_gets_the_approved_preview_and_goes_on_after_a_pause
  - package: countersign
    target: test:client
    test: queue::queued_messages_are_sent_in_order_and_a_command_gets_its_own_turn
  - package: countersign
    target: test:client
    test: races::a_decision_whose_holder_has_left_is_acted_on_for_ten_seconds
  - package: countersign
    target: test:client
    test: races::a_stop_that_loses_the_race_starts_over_and_is_announced
  - package: countersign
    target: test:client
    test: races::from_elsewhere_only_the_question_that_the_agent_let_expire_is_refused
  - package: countersign
    target: test:client
    test: records::a_message_or_a_delta_too_deep_to_read_back_is_refused
  - package: countersign
    target: test:client
    test: records::a_plain_turn_takes_few_records_and_a_closed_message_is_saved_at_once
  - package: countersign
    target: test:client
    test: records::a_record_that_leaves_a_branch_in_a_run_or_with_a_question_open_is_damage
  - package: countersign
    target: test:client
    test: records::a_run_that_closes_no_message_is_saved_in_large_parts_and_without_raw_events
  - package: countersign
    target: test:client
    test: records::a_state_delta_that_is_too_deep_to_store_fails_its_run
  - package: countersign
    target: test:client
    test: records::a_state_that_changed_a_little_is_saved_while_its_run_is_still_open
  - package: countersign
    target: test:client
    test: records::a_text_delta_is_taken_however_deep_its_raw_event_is_since_that_is_not_stored
  - package: countersign
    target: test:client
    test: records::an_echoed_input_is_stored_only_as_far_as_it_is_new
  - package: countersign
    target: test:client
    test: records::each_command_is_dated_when_it_is_given
  - package: countersign
    target: test:client
    test: records::reasoning_and_arguments_are_taken_however_deep_their_raw_events_are
  - package: countersign
    target: test:client
    test: records::records_that_no_thread_could_have_written_are_damage
  - package: countersign
    target: test:client
    test: records::small_snapshots_wait_to_be_saved_together_and_a_huge_one_is_saved_at_once
  - package: countersign
    target: test:client
    test: restarts::a_consent_is_kept_while_its_tool_is_missing_and_spent_once_it_is_back
  - package: countersign
    target: test:client
    test: restarts::the_journal_holds_messages_and_not_their_deltas
  - package: countersign
    target: test:client
    test: subscribe::a_delta_travels_alone_and_unread_deltas_are_joined
  - package: countersign
    target: test:client
    test: subscribe::the_updates_always_lead_to_the_threads_later_snapshot
  - package: countersign
    target: test:client
    test: threads::a_list_shows_what_a_crash_or_the_clock_has_done_and_a_damaged_thread_costs_no_other
  - package: countersign
    target: test:client
    test: threads::a_sidebar_follows_every_change_whoever_makes_it
  - package: countersign
    target: test:client
    test: threads::threads_are_listed_with_their_questions_and_none_is_read
  - package: countersign
    target: test:client
    test: tool_questions::a_live_question_is_answered_from_elsewhere_or_else_dismissed_in_the_end
  - package: countersign
    target: test:client
    test: tool_questions::a_paused_call_does_not_go_on_once_its_tool_or_the_rules_change_or_the_person_moves_on
  - package: countersign
    target: test:client
    test: tool_questions::a_paused_call_survives_a_restart_and_goes_on_under_its_one_consent
  - package: countersign
    target: test:client
    test: tool_questions::a_question_that_the_tool_gives_up_or_that_cannot_be_asked_does_not_stay_open
  - package: countersign
    target: test:client
    test: tool_questions::approving_a_call_does_not_answer_its_question_and_the_model_never_sees_the_answer
  - package: countersign
    target: test:client
    test: tool_questions::pauses_are_capped_and_an_expired_one_goes_on_as_dismissed
  - package: countersign
    target: test:client
    test: tool_questions::several::a_call_is_announced_once_however_often_it_pauses_and_shows_no_deadline_of_the_agents
  - package: countersign
    target: test:client
    test: tool_questions::several::a_question_outlasts_the_end_of_a_concurrent_call
  - package: countersign
    target: test:client
    test: tool_questions::several::writing_on_closes_all_the_questions_of_a_paused_call
  - package: countersign
    target: test:client
    test: tool_questions::writing_on_dismisses_a_live_question_and_the_result_comes_before_the_message
  - package: countersign
    target: test:client
    test: toolbox::a_paused_call_that_its_new_tool_does_not_take_has_an_unknown_outcome
  - package: countersign
    target: test:client
    test: toolbox::a_toolboxs_context_goes_to_the_agent_and_outlasts_a_change_of_tools
  - package: countersign
    target: test:client
    test: toolbox::an_invalid_tool_is_left_out_and_costs_no_other
  - package: countersign
    target: test:client
    test: tools::a_manual_tool_that_needs_approval_asks_for_that_first
  - package: countersign
    target: test:client
    test: tools::a_model_that_has_no_tools_is_told_so_when_it_calls_one
  - package: countersign
    target: test:client
    test: tools::a_turn_has_a_limit_of_runs_and_a_retry_renews_it
  - package: countersign
    target: test:client
    test: tools::an_agents_claim_is_corrected_only_if_it_was_offered_a_tool_that_changes_something
  - package: countersign
    target: test:client
    test: tools::an_error_or_a_panic_is_a_result_and_the_chat_goes_on
  - package: countersign
    target: test:client
    test: tools::calls_wait_for_those_before_them_unless_concurrency_is_on
  - package: countersign
    target: test:client
    test: tools::even_a_free_call_asks_if_the_same_one_may_have_run
  - package: countersign
    target: test:client
    test: tools::the_application_supplies_a_manual_tools_result
  - package: countersign
    target: test:client
    test: updates::a_failed_patch_is_a_warning_and_another_custom_event_is_no_notice_and_is_not_stored
  - package: countersign
    target: test:client
    test: updates::a_lapsed_approval_is_a_notice
  - package: countersign
    target: test:client
    test: updates::an_agents_question_is_announced_and_closed_whether_answered_or_expired
  - package: countersign
    target: test:client
    test: views::a_call_names_the_model_that_wrote_it
  - package: countersign
    target: test:client
    test: views::a_call_stops_streaming_at_its_own_end_while_its_run_goes_on
  - package: countersign
    target: test:client
    test: views::a_result_that_reads_like_an_edit_or_a_denial_forges_neither
  - package: countersign
    target: test:client
    test: views::a_whole_call_is_proposed_until_its_run_ends_and_running_while_its_tool_works
  - package: countersign
    target: test:client
    test: views::an_agent_cannot_lend_a_persons_decision_to_other_arguments_or_another_tool
  - package: countersign
    target: test:client
    test: views::each_call_of_every_turn_has_its_whole_life_in_its_part
  - package: countersign
    target: test:client
    test: views::our_questions_and_the_agents_never_share_an_id
  - package: countersign
    target: test:client
    test: withdrawal::a_grant_covers_no_call_from_the_moment_that_its_approval_is_withdrawn
  - package: countersign
    target: test:client
    test: withdrawal::a_yes_to_the_agent_that_has_not_gone_out_is_withdrawn_too
  - package: countersign
    target: test:client
    test: withdrawal::another_process_can_withdraw_it_while_the_call_before_it_runs
  - package: countersign
    target: test:client
    test: withdrawal::only_an_answer_that_lets_the_agent_act_is_taken_back
  binaryIdentities:
  - package: countersign
    target: lib:countersign
  - package: countersign
    target: test:client
  items:
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::approval
    candidates:
    - candidate: 188
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 44
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::arguments
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 41
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::deadline
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 68
      samples: 2
      order: 25
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 26
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::edit
    candidates:
    - candidate: 65
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::edit_that_ran
    candidates:
    - candidate: 75
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 43
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::has_begun
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 66
      samples: 1
      order: 34
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 35
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::inquiry
    candidates:
    - candidate: 301
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 22
      samples: 1
      order: 37
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::is_ready
    candidates:
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 34
      samples: 1
      order: 46
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::is_repeated_by
    candidates:
    - candidate: 70
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 81
      samples: 4
      order: 14
    - candidate: 71
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 15
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::is_started
    candidates:
    - candidate: 69
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 18
      samples: 1
      order: 36
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::outcome
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::result_content
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 29
      samples: 2
      order: 31
    - candidate: 239
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 60
      samples: 1
      order: 32
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::result_text
    candidates:
    - candidate: 25
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 29
      samples: 2
      order: 28
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::resumed
    candidates:
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::revise
    candidates:
    - candidate: 40
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 45
      samples: 2
      order: 19
    - candidate: 65
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::step
    candidates:
    - candidate: 316
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 277
      samples: 6
      order: 1
    - candidate: 74
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 153
      samples: 3
      order: 4
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 87
      samples: 2
      order: 5
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
    - candidate: 330
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::unused_grants
    candidates:
    - candidate: 124
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 62
      samples: 2
      order: 22
  - file: crates/client/src/calls/call.rs
    item: LedgerCall::was_declined
    candidates:
    - candidate: 70
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 155
      samples: 5
      order: 8
    - candidate: 74
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 13
      samples: 1
      order: 10
  - file: crates/client/src/calls/call.rs
    item: Trail::decide
    candidates:
    - candidate: 4
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/calls/call.rs
    item: Trail::judge
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 56
  - file: crates/client/src/calls/call.rs
    item: Trail::show
    candidates:
    - candidate: 33
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 54
  - file: crates/client/src/calls/call.rs
    item: Trail::verdict
    candidates:
    - candidate: 93
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 71
      samples: 1
      order: 39
  - file: crates/client/src/calls/decide.rs
    item: Calls::admit_edit
    candidates:
    - candidate: 40
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 87
      samples: 1
      order: 24
    - candidate: 257
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/calls/decide.rs
    item: Calls::answer
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 42
      samples: 2
      order: 27
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 64
      samples: 1
      order: 28
    - candidate: 236
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/calls/decide.rs
    item: Calls::approve
    candidates:
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 38
      samples: 3
      order: 6
    - candidate: 40
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 8
  - file: crates/client/src/calls/decide.rs
    item: Calls::check_relay
    candidates:
    - candidate: 237
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 112
      samples: 1
      order: 22
  - file: crates/client/src/calls/decide.rs
    item: Calls::decide
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 90
      samples: 3
      order: 10
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 52
      samples: 2
      order: 11
    - candidate: 100
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/calls/decide.rs
    item: Calls::grant
    candidates:
    - candidate: 91
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 65
      samples: 4
      order: 1
    - candidate: 171
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 4
  - file: crates/client/src/calls/decide.rs
    item: Calls::readmit
    candidates:
    - candidate: 40
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/calls/decide.rs
    item: Calls::record_decision
    candidates:
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
  - file: crates/client/src/calls/decide.rs
    item: Calls::takes_decision
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 42
      samples: 1
      order: 20
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/calls/decide.rs
    item: refused
    candidates:
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 71
      samples: 2
      order: 14
    - candidate: 65
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/calls/decide.rs
    item: supplied_result
    candidates:
    - candidate: 345
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 26
      samples: 2
      order: 17
  - file: crates/client/src/calls/format_1.rs
    item: after_edit
    candidates:
    - candidate: 160
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 27
      samples: 2
      order: 1
  - file: crates/client/src/calls/format_1.rs
    item: result
    candidates:
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 4
  - file: crates/client/src/calls/gate/consent.rs
    item: revision
    candidates:
    - candidate: 166
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 76
      samples: 1
      order: 1
  - file: crates/client/src/calls/gate/nulls.rs
    item: find_refused
    candidates:
    - candidate: 243
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 39
      samples: 1
      order: 8
  - file: crates/client/src/calls/gate/nulls.rs
    item: read_as_absent
    candidates:
    - candidate: 86
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 32
      samples: 2
      order: 5
    - candidate: 243
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 16
      samples: 1
      order: 6
  - file: crates/client/src/calls/gate/nulls.rs
    item: remove_all
    candidates:
    - candidate: 86
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 93
      samples: 3
      order: 1
    - candidate: 242
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/calls/gate/offer.rs
    item: Offer::find
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 30
      samples: 1
      order: 5
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/calls/gate/offer.rs
    item: Offer::iter
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
  - file: crates/client/src/calls/gate/offer.rs
    item: Offer::new
    candidates:
    - candidate: 10
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 20
      samples: 3
      order: 1
    - candidate: 337
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/calls/gate/permit.rs
    item: Clearance::resuming
    candidates:
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/calls/gate/permit.rs
    item: Clearance::timeout
    candidates:
    - candidate: 69
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/calls/gate/recheck.rs
    item: Recheck::run
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 7
      measuredMs: 269
      samples: 7
      order: 1
    - candidate: 235
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 225
      samples: 5
      order: 2
    - candidate: 238
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 3
  - file: crates/client/src/calls/gate.rs
    item: Gate::admit
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 31
      samples: 1
      order: 45
  - file: crates/client/src/calls/gate.rs
    item: Gate::admit_edit
    candidates:
    - candidate: 40
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 80
      samples: 1
      order: 47
  - file: crates/client/src/calls/gate.rs
    item: Gate::admit_edit::keeps
    candidates:
    - candidate: 40
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 126
      samples: 2
      order: 14
    - candidate: 84
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 126
      samples: 5
      order: 15
  - file: crates/client/src/calls/gate.rs
    item: Gate::can_change
    candidates:
    - candidate: 140
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 49
      samples: 3
      order: 24
    - candidate: 341
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 66
  - file: crates/client/src/calls/gate.rs
    item: Gate::context
    candidates:
    - candidate: 336
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 65
  - file: crates/client/src/calls/gate.rs
    item: Gate::definitions
    candidates:
    - candidate: 241
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 58
  - file: crates/client/src/calls/gate.rs
    item: Gate::find
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 24
      samples: 2
      order: 49
    - candidate: 339
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 67
  - file: crates/client/src/calls/gate.rs
    item: Gate::has_grant_about
    candidates:
    - candidate: 101
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 35
      samples: 2
      order: 27
    - candidate: 83
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 65
      samples: 1
      order: 28
    - candidate: 168
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/calls/gate.rs
    item: Gate::has_preview
    candidates:
    - candidate: 188
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 13
      samples: 1
      order: 41
    - candidate: 78
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/calls/gate.rs
    item: Gate::is_manual
    candidates:
    - candidate: 345
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 83
      samples: 1
      order: 37
    - candidate: 76
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 38
  - file: crates/client/src/calls/gate.rs
    item: Gate::is_read_only
    candidates:
    - candidate: 136
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 55
      samples: 1
      order: 39
    - candidate: 78
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 40
  - file: crates/client/src/calls/gate.rs
    item: Gate::new
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 33
      samples: 1
      order: 33
  - file: crates/client/src/calls/gate.rs
    item: Gate::offered
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 62
  - file: crates/client/src/calls/gate.rs
    item: Gate::offers
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 45
      samples: 1
      order: 35
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 36
  - file: crates/client/src/calls/gate.rs
    item: Gate::offers_in_order
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 61
  - file: crates/client/src/calls/gate.rs
    item: Gate::pass
    candidates:
    - candidate: 17
      seeds: 1
      hits: 5
      misses: 7
      measuredMs: 284
      samples: 12
      order: 1
    - candidate: 80
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 140
      samples: 6
      order: 3
    - candidate: 188
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 67
      samples: 4
      order: 5
    - candidate: 344
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 97
      samples: 2
      order: 9
    - candidate: 326
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 24
      samples: 1
      order: 10
    - candidate: 338
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/calls/gate.rs
    item: Gate::propose
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 99
      samples: 1
      order: 43
    - candidate: 82
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 44
  - file: crates/client/src/calls/gate.rs
    item: Gate::server_of
    candidates:
    - candidate: 329
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 22
      samples: 2
      order: 21
  - file: crates/client/src/calls/gate.rs
    item: Gate::tools
    candidates:
    - candidate: 140
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 60
  - file: crates/client/src/calls/gate.rs
    item: Proposal::is_undecided
    candidates:
    - candidate: 87
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/calls/gate.rs
    item: Proposal::question
    candidates:
    - candidate: 24
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 52
  - file: crates/client/src/calls/gate.rs
    item: compile
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 63
  - file: crates/client/src/calls/gate.rs
    item: compile_form
    candidates:
    - candidate: 327
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 64
  - file: crates/client/src/calls/gate.rs
    item: parse_arguments
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 32
      samples: 2
      order: 30
    - candidate: 85
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/calls/gate.rs
    item: parse_exactly
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 21
      samples: 1
      order: 54
  - file: crates/client/src/calls/gate.rs
    item: validate
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 22
      samples: 1
      order: 56
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/calls/grants.rs
    item: Calls::give
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/calls/grants.rs
    item: Calls::give_unsaved_grants
    candidates:
    - candidate: 192
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/calls/grants.rs
    item: Calls::grant_holds
    candidates:
    - candidate: 167
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 40
      samples: 1
      order: 13
  - file: crates/client/src/calls/grants.rs
    item: Calls::has_lost_its_grant
    candidates:
    - candidate: 192
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 132
      samples: 6
      order: 3
    - candidate: 161
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 96
      samples: 4
      order: 5
    - candidate: 197
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 44
      samples: 2
      order: 7
    - candidate: 196
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
  - file: crates/client/src/calls/grants.rs
    item: Calls::is_granted
    candidates:
    - candidate: 101
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 219
      samples: 6
      order: 2
  - file: crates/client/src/calls/grants.rs
    item: Calls::recover_grants
    candidates:
    - candidate: 356
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 15
  - file: crates/client/src/calls/grants.rs
    item: Calls::review_grants
    candidates:
    - candidate: 189
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 33
      samples: 1
      order: 9
    - candidate: 192
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/calls/grants.rs
    item: Calls::settle_questions
    candidates:
    - candidate: 101
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 183
      samples: 2
      order: 11
    - candidate: 191
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/calls/grants.rs
    item: Calls::spared_by_grant
    candidates:
    - candidate: 101
      seeds: 1
      hits: 3
      misses: 7
      measuredMs: 323
      samples: 10
      order: 1
    - candidate: 188
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 94
      samples: 3
      order: 21
    - candidate: 190
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 94
      samples: 2
      order: 22
    - candidate: 296
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/calls/inquiry.rs
    item: Calls::deliver_replies
    candidates:
    - candidate: 325
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 9
  - file: crates/client/src/calls/inquiry.rs
    item: Calls::handle_inquiry
    candidates:
    - candidate: 316
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 92
      samples: 3
      order: 1
  - file: crates/client/src/calls/inquiry.rs
    item: Calls::handle_withdrawal
    candidates:
    - candidate: 328
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 66
      samples: 1
      order: 4
  - file: crates/client/src/calls/inquiry.rs
    item: Calls::pause
    candidates:
    - candidate: 330
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 8
  - file: crates/client/src/calls/inquiry.rs
    item: check
    candidates:
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 8
      samples: 1
      order: 6
    - candidate: 328
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
  - file: crates/client/src/calls/inquiry.rs
    item: reply
    candidates:
    - candidate: 301
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/calls/lapse.rs
    item: Calls::abandon
    candidates:
    - candidate: 79
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 12
  - file: crates/client/src/calls/lapse.rs
    item: Calls::decline_questions
    candidates:
    - candidate: 79
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 89
      samples: 2
      order: 4
    - candidate: 334
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 5
    - candidate: 333
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/calls/lapse.rs
    item: Calls::dismiss
    candidates:
    - candidate: 65
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/calls/lapse.rs
    item: Calls::expire_questions
    candidates:
    - candidate: 10
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 49
      samples: 3
      order: 1
  - file: crates/client/src/calls/lapse.rs
    item: Calls::move_on
    candidates:
    - candidate: 79
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 11
      samples: 1
      order: 7
  - file: crates/client/src/calls/lapse.rs
    item: Calls::record_implied_decision
    candidates:
    - candidate: 95
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/calls/lapse.rs
    item: Calls::stop
    candidates:
    - candidate: 88
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 9
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::apply
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 199
      samples: 8
      order: 1
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 7
      measuredMs: 213
      samples: 7
      order: 2
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 211
      samples: 6
      order: 3
    - candidate: 301
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 169
      samples: 4
      order: 4
    - candidate: 316
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 92
      samples: 2
      order: 6
    - candidate: 329
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 59
      samples: 1
      order: 7
    - candidate: 162
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 58
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::approved_by
    candidates:
    - candidate: 193
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 44
      samples: 3
      order: 29
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::asking
    candidates:
    - candidate: 17
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 39
      samples: 3
      order: 25
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::calls
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::deadlines
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 55
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::decided_by
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 62
      samples: 1
      order: 40
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 27
      samples: 1
      order: 41
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::end
    candidates:
    - candidate: 4
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 112
      samples: 5
      order: 10
    - candidate: 91
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 88
      samples: 4
      order: 13
    - candidate: 93
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 124
      samples: 4
      order: 15
    - candidate: 232
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 23
      samples: 1
      order: 19
    - candidate: 192
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 59
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::lapse
    candidates:
    - candidate: 19
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::make_overdue
    candidates:
    - candidate: 159
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 97
      samples: 4
      order: 33
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::may_have_run
    candidates:
    - candidate: 121
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 49
      samples: 2
      order: 20
    - candidate: 24
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 98
      samples: 3
      order: 21
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::note_grant
    candidates:
    - candidate: 180
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 49
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::open
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 54
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::open_where
    candidates:
    - candidate: 79
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 26
      samples: 2
      order: 37
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::result_bytes
    candidates:
    - candidate: 231
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 23
      samples: 1
      order: 47
    - candidate: 232
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::set_agent_deadline
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::step
    candidates:
    - candidate: 87
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/calls/ledger.rs
    item: Ledger::was_denied
    candidates:
    - candidate: 70
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 43
      samples: 2
      order: 43
  - file: crates/client/src/calls/path.rs
    item: Aside::add
    candidates:
    - candidate: 119
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 67
      samples: 1
      order: 24
  - file: crates/client/src/calls/path.rs
    item: Aside::contains
    candidates:
    - candidate: 119
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 46
      samples: 3
      order: 17
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 11
      samples: 1
      order: 20
    - candidate: 123
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 56
  - file: crates/client/src/calls/path.rs
    item: Ledger::begin_turn
    candidates:
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/calls/path.rs
    item: Ledger::begin_turn_again
    candidates:
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/calls/path.rs
    item: Ledger::is_on_branch
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 72
      samples: 2
      order: 21
    - candidate: 119
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/calls/path.rs
    item: Ledger::path
    candidates:
    - candidate: 115
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 28
      samples: 1
      order: 26
    - candidate: 119
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/calls/path.rs
    item: Ledger::precedent
    candidates:
    - candidate: 119
      seeds: 1
      hits: 4
      misses: 15
      measuredMs: 704
      samples: 19
      order: 1
    - candidate: 115
      seeds: 1
      hits: 0
      misses: 14
      measuredMs: 526
      samples: 14
      order: 2
    - candidate: 125
      seeds: 1
      hits: 1
      misses: 8
      measuredMs: 274
      samples: 9
      order: 39
    - candidate: 118
      seeds: 1
      hits: 2
      misses: 3
      measuredMs: 208
      samples: 5
      order: 46
    - candidate: 122
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 47
      samples: 1
      order: 49
    - candidate: 116
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/calls/path.rs
    item: Ledger::proposed_in_turn
    candidates:
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 36
  - file: crates/client/src/calls/path.rs
    item: Ledger::replaced
    candidates:
    - candidate: 119
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 13
      samples: 1
      order: 28
  - file: crates/client/src/calls/path.rs
    item: Ledger::return_to
    candidates:
    - candidate: 119
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 34
  - file: crates/client/src/calls/path.rs
    item: Ledger::since
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 45
  - file: crates/client/src/calls/path.rs
    item: Ledger::turn
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 35
  - file: crates/client/src/calls/path.rs
    item: Precedent::in_words
    candidates:
    - candidate: 119
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 30
  - file: crates/client/src/calls/path.rs
    item: mean_the_same
    candidates:
    - candidate: 119
      seeds: 1
      hits: 6
      misses: 8
      measuredMs: 390
      samples: 14
      order: 6
    - candidate: 117
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 114
      samples: 3
      order: 52
  - file: crates/client/src/calls/preview.rs
    item: Calls::cancel_previews
    candidates:
    - candidate: 299
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/calls/propose.rs
    item: Calls::admit_or_fail
    candidates:
    - candidate: 335
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 23
      samples: 1
      order: 60
    - candidate: 295
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 61
  - file: crates/client/src/calls/propose.rs
    item: Calls::ask
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 10
      samples: 1
      order: 40
    - candidate: 87
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 41
  - file: crates/client/src/calls/propose.rs
    item: Calls::ask_with
    candidates:
    - candidate: 87
      seeds: 1
      hits: 2
      misses: 6
      measuredMs: 221
      samples: 8
      order: 33
    - candidate: 297
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 178
      samples: 5
      order: 34
    - candidate: 298
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 62
  - file: crates/client/src/calls/propose.rs
    item: Calls::check_available
    candidates:
    - candidate: 318
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 38
  - file: crates/client/src/calls/propose.rs
    item: Calls::enter
    candidates:
    - candidate: 10
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 46
      samples: 3
      order: 13
  - file: crates/client/src/calls/propose.rs
    item: Calls::judge
    candidates:
    - candidate: 90
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 182
      samples: 6
      order: 1
    - candidate: 93
      seeds: 1
      hits: 9
      misses: 3
      measuredMs: 305
      samples: 12
      order: 3
    - candidate: 81
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 19
      samples: 1
      order: 57
    - candidate: 300
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 59
  - file: crates/client/src/calls/propose.rs
    item: Calls::pass
    candidates:
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 42
      samples: 2
      order: 29
    - candidate: 326
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 62
      samples: 1
      order: 30
    - candidate: 80
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/calls/propose.rs
    item: Calls::precedent
    candidates:
    - candidate: 119
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 62
      samples: 2
      order: 17
    - candidate: 120
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/calls/propose.rs
    item: Calls::raise
    candidates:
    - candidate: 91
      seeds: 1
      hits: 1
      misses: 14
      measuredMs: 367
      samples: 15
      order: 42
    - candidate: 252
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 193
      samples: 5
      order: 43
    - candidate: 264
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 203
      samples: 6
      order: 44
    - candidate: 24
      seeds: 1
      hits: 2
      misses: 9
      measuredMs: 208
      samples: 11
      order: 45
    - candidate: 83
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 128
      samples: 6
      order: 47
    - candidate: 166
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 155
      samples: 6
      order: 48
    - candidate: 171
      seeds: 1
      hits: 1
      misses: 5
      measuredMs: 141
      samples: 6
      order: 50
    - candidate: 176
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
    - candidate: 177
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 136
      samples: 3
      order: 54
    - candidate: 188
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 30
      samples: 1
      order: 56
    - candidate: 296
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 63
  - file: crates/client/src/calls/propose.rs
    item: Calls::refuse
    candidates:
    - candidate: 264
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 39
  - file: crates/client/src/calls/propose.rs
    item: Calls::submit
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 90
      samples: 3
      order: 23
    - candidate: 70
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 37
      samples: 3
      order: 24
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 71
      samples: 2
      order: 26
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/calls/propose.rs
    item: in_words
    candidates:
    - candidate: 24
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 30
      samples: 2
      order: 20
  - file: crates/client/src/calls/report.rs
    item: Ledger::interrupts
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/calls/report.rs
    item: LedgerCall::interrupt
    candidates:
    - candidate: 158
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 131
      samples: 3
      order: 8
    - candidate: 73
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 62
      samples: 1
      order: 10
    - candidate: 338
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/calls/report.rs
    item: LedgerCall::report
    candidates:
    - candidate: 299
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 35
      samples: 1
      order: 15
    - candidate: 358
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/calls/report.rs
    item: LedgerCall::result_metadata
    candidates:
    - candidate: 240
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 39
      samples: 1
      order: 17
    - candidate: 351
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/calls/report.rs
    item: closed_by
    candidates:
    - candidate: 78
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 27
      samples: 2
      order: 12
    - candidate: 331
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/calls/report.rs
    item: update_for
    candidates:
    - candidate: 78
      seeds: 1
      hits: 4
      misses: 2
      measuredMs: 155
      samples: 6
      order: 1
    - candidate: 347
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 15
      samples: 1
      order: 3
    - candidate: 331
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 5
  - file: crates/client/src/calls/running.rs
    item: Running::deadlines
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 22
      samples: 1
      order: 6
  - file: crates/client/src/calls/running.rs
    item: Running::end
    candidates:
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 72
      samples: 2
      order: 1
    - candidate: 175
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 64
      samples: 1
      order: 2
    - candidate: 332
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 3
  - file: crates/client/src/calls/running.rs
    item: Running::is_running
    candidates:
    - candidate: 316
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 47
      samples: 2
      order: 4
  - file: crates/client/src/calls/running.rs
    item: Running::set_clocks
    candidates:
    - candidate: 325
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 8
  - file: crates/client/src/calls/wording.rs
    item: because
    candidates:
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 6
      measuredMs: 192
      samples: 7
      order: 1
    - candidate: 88
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 122
      samples: 3
      order: 3
    - candidate: 0
      seeds: 1
      hits: 6
      misses: 2
      measuredMs: 96
      samples: 8
      order: 5
    - candidate: 124
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/calls/wording.rs
    item: denied
    candidates:
    - candidate: 25
      seeds: 1
      hits: 2
      misses: 5
      measuredMs: 208
      samples: 7
      order: 13
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 192
      samples: 5
      order: 16
    - candidate: 79
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 91
      samples: 3
      order: 17
    - candidate: 160
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 68
      samples: 2
      order: 18
    - candidate: 124
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 44
      samples: 1
      order: 19
  - file: crates/client/src/calls/wording.rs
    item: edited
    candidates:
    - candidate: 75
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 12
      samples: 1
      order: 24
  - file: crates/client/src/calls/wording.rs
    item: result
    candidates:
    - candidate: 25
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 23
      samples: 1
      order: 22
  - file: crates/client/src/calls.rs
    item: Calls::advance
    candidates:
    - candidate: 188
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 19
      samples: 2
      order: 18
    - candidate: 78
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/calls.rs
    item: Calls::can_advance
    candidates:
    - candidate: 194
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 66
      samples: 4
      order: 1
  - file: crates/client/src/calls.rs
    item: Calls::check_can_start
    candidates:
    - candidate: 232
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 41
      samples: 2
      order: 9
  - file: crates/client/src/calls.rs
    item: Calls::commit
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 23
  - file: crates/client/src/calls.rs
    item: Calls::end
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/calls.rs
    item: Calls::handle_record
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/calls.rs
    item: Calls::handle_tool_end
    candidates:
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 12
  - file: crates/client/src/calls.rs
    item: Calls::is_busy
    candidates:
    - candidate: 69
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 89
      samples: 3
      order: 6
  - file: crates/client/src/calls.rs
    item: Calls::is_settled
    candidates:
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 15
  - file: crates/client/src/calls.rs
    item: Calls::next_ready
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 112
      samples: 5
      order: 24
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 21
      samples: 1
      order: 26
    - candidate: 343
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 24
      samples: 1
      order: 27
  - file: crates/client/src/calls.rs
    item: Calls::notify
    candidates:
    - candidate: 78
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/calls.rs
    item: Calls::poll_output
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/calls.rs
    item: Calls::push
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/calls.rs
    item: Calls::recover
    candidates:
    - candidate: 89
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/calls.rs
    item: Calls::set_time
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/grant/log.rs
    item: GrantLog::append
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 86
      samples: 2
      order: 18
    - candidate: 169
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/grant/log.rs
    item: GrantLog::give_up
    candidates:
    - candidate: 172
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/grant/log.rs
    item: GrantLog::length
    candidates:
    - candidate: 189
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 41
      samples: 2
      order: 16
    - candidate: 174
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/grant/log.rs
    item: GrantLog::refresh
    candidates:
    - candidate: 91
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 95
      samples: 3
      order: 5
    - candidate: 124
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
  - file: crates/client/src/grant/log.rs
    item: Grants::add
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/grant/log.rs
    item: Grants::empty
    candidates:
    - candidate: 91
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 8
      samples: 1
      order: 14
  - file: crates/client/src/grant/log.rs
    item: Grants::lacks
    candidates:
    - candidate: 91
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 101
      samples: 3
      order: 1
    - candidate: 173
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 12
      samples: 1
      order: 2
  - file: crates/client/src/grant/log.rs
    item: Grants::revoke
    candidates:
    - candidate: 124
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 12
  - file: crates/client/src/grant/log.rs
    item: Record::revocation_with
    candidates:
    - candidate: 173
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 61
      samples: 2
      order: 9
    - candidate: 181
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/grant.rs
    item: <Grant as fmt::Display>::fmt
    candidates:
    - candidate: 180
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 44
  - file: crates/client/src/grant.rs
    item: Grant::arguments
    candidates:
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 41
  - file: crates/client/src/grant.rs
    item: Grant::condition
    candidates:
    - candidate: 180
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/grant.rs
    item: Grant::covers
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 34
      samples: 2
      order: 24
    - candidate: 166
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 39
      samples: 1
      order: 25
  - file: crates/client/src/grant.rs
    item: Grant::given_at
    candidates:
    - candidate: 167
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 32
  - file: crates/client/src/grant.rs
    item: Grant::holds_in
    candidates:
    - candidate: 91
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 40
      samples: 2
      order: 21
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/grant.rs
    item: Grant::id
    candidates:
    - candidate: 124
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 30
  - file: crates/client/src/grant.rs
    item: Grant::is_about
    candidates:
    - candidate: 91
      seeds: 1
      hits: 2
      misses: 3
      measuredMs: 105
      samples: 5
      order: 7
    - candidate: 167
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 62
      samples: 2
      order: 8
  - file: crates/client/src/grant.rs
    item: Grant::is_for
    candidates:
    - candidate: 91
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 130
      samples: 4
      order: 13
    - candidate: 166
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/grant.rs
    item: Grant::list
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 39
  - file: crates/client/src/grant.rs
    item: Grant::new
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 161
      samples: 5
      order: 1
    - candidate: 178
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 121
      samples: 4
      order: 2
    - candidate: 184
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 27
      samples: 1
      order: 4
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/grant.rs
    item: Grant::repeats
    candidates:
    - candidate: 101
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 83
      samples: 3
      order: 27
    - candidate: 187
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 45
  - file: crates/client/src/grant.rs
    item: Grant::revoke
    candidates:
    - candidate: 186
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 40
  - file: crates/client/src/grant.rs
    item: Grant::target
    candidates:
    - candidate: 170
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 34
      samples: 2
      order: 18
  - file: crates/client/src/grant.rs
    item: Grant::thread
    candidates:
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 43
  - file: crates/client/src/grant.rs
    item: Grant::tool
    candidates:
    - candidate: 167
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 34
  - file: crates/client/src/grant.rs
    item: Scope::everywhere
    candidates:
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 36
  - file: crates/client/src/grant.rs
    item: Scope::exact_arguments
    candidates:
    - candidate: 167
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 37
  - file: crates/client/src/grant.rs
    item: Scope::only
    candidates:
    - candidate: 98
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 38
  - file: crates/client/src/policy/condition/suggest.rs
    item: Condition::suggested
    candidates:
    - candidate: 177
      seeds: 1
      hits: 4
      misses: 2
      measuredMs: 212
      samples: 6
      order: 11
  - file: crates/client/src/policy/condition/suggest.rs
    item: common_folder
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 23
  - file: crates/client/src/policy/condition/suggest.rs
    item: first_words
    candidates:
    - candidate: 177
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 40
      samples: 3
      order: 17
  - file: crates/client/src/policy/condition/suggest.rs
    item: is_subfolder
    candidates:
    - candidate: 177
      seeds: 1
      hits: 9
      misses: 0
      measuredMs: 269
      samples: 9
      order: 1
  - file: crates/client/src/policy/condition/suggest.rs
    item: takes_folders
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 7
      samples: 1
      order: 21
  - file: crates/client/src/policy/condition.rs
    item: <Condition as fmt::Display>::fmt
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 18
      samples: 1
      order: 41
  - file: crates/client/src/policy/condition.rs
    item: Condition::any
    candidates:
    - candidate: 98
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 46
  - file: crates/client/src/policy/condition.rs
    item: Condition::check
    candidates:
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 47
      samples: 2
      order: 35
  - file: crates/client/src/policy/condition.rs
    item: Condition::completed
    candidates:
    - candidate: 177
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 112
      samples: 5
      order: 17
  - file: crates/client/src/policy/condition.rs
    item: Condition::covers
    candidates:
    - candidate: 177
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 175
      samples: 5
      order: 23
  - file: crates/client/src/policy/condition.rs
    item: Condition::tables
    candidates:
    - candidate: 177
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/policy/condition.rs
    item: Condition::uses
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 21
      samples: 1
      order: 39
  - file: crates/client/src/policy/condition.rs
    item: Condition::when
    candidates:
    - candidate: 98
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 89
      samples: 2
      order: 38
    - candidate: 250
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/policy/condition.rs
    item: judge
    candidates:
    - candidate: 177
      seeds: 1
      hits: 9
      misses: 8
      measuredMs: 609
      samples: 17
      order: 1
    - candidate: 179
      seeds: 1
      hits: 0
      misses: 7
      measuredMs: 374
      samples: 7
      order: 7
    - candidate: 183
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 141
      samples: 4
      order: 14
    - candidate: 263
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 29
      samples: 1
      order: 48
  - file: crates/client/src/policy/condition.rs
    item: plain_name
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 27
      samples: 1
      order: 43
  - file: crates/client/src/policy/condition.rs
    item: quoted
    candidates:
    - candidate: 177
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 134
      samples: 5
      order: 29
  - file: crates/client/src/policy/glob/automaton.rs
    item: Automaton::is_match
    candidates:
    - candidate: 1
      seeds: 1
      hits: 16
      misses: 0
      measuredMs: 289
      samples: 16
      order: 1
  - file: crates/client/src/policy/glob/automaton.rs
    item: Automaton::new
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 18
      samples: 1
      order: 66
  - file: crates/client/src/policy/glob/automaton.rs
    item: Bytes::add
    candidates:
    - candidate: 1
      seeds: 1
      hits: 9
      misses: 0
      measuredMs: 263
      samples: 9
      order: 42
  - file: crates/client/src/policy/glob/automaton.rs
    item: Bytes::has
    candidates:
    - candidate: 1
      seeds: 1
      hits: 10
      misses: 0
      measuredMs: 109
      samples: 10
      order: 31
  - file: crates/client/src/policy/glob/automaton.rs
    item: Bytes::others
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 70
  - file: crates/client/src/policy/glob/automaton.rs
    item: Parser<'_>::alternatives
    candidates:
    - candidate: 1
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 82
      samples: 5
      order: 52
  - file: crates/client/src/policy/glob/automaton.rs
    item: Parser<'_>::byte
    candidates:
    - candidate: 1
      seeds: 1
      hits: 8
      misses: 2
      measuredMs: 814
      samples: 10
      order: 18
    - candidate: 2
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 27
  - file: crates/client/src/policy/glob/automaton.rs
    item: Parser<'_>::eat
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 68
  - file: crates/client/src/policy/glob/automaton.rs
    item: Parser<'_>::sequence
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 39
      samples: 2
      order: 63
  - file: crates/client/src/policy/glob/automaton.rs
    item: Parser<'_>::set
    candidates:
    - candidate: 1
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 1111
      samples: 5
      order: 58
  - file: crates/client/src/policy/glob.rs
    item: Glob::is_match
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 67
      samples: 1
      order: 1
    - candidate: 94
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/policy/glob.rs
    item: Glob::new
    candidates:
    - candidate: 24
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 5
  - file: crates/client/src/policy/glob.rs
    item: Glob::text
    candidates:
    - candidate: 290
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 35
      samples: 1
      order: 3
  - file: crates/client/src/policy/judgement.rs
    item: <Authority as fmt::Display>::fmt
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/policy/judgement.rs
    item: <Permission as fmt::Display>::fmt
    candidates:
    - candidate: 91
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/policy/matcher/command.rs
    item: CommandStart::judge
    candidates:
    - candidate: 177
      seeds: 1
      hits: 4
      misses: 1
      measuredMs: 127
      samples: 5
      order: 1
    - candidate: 185
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/policy/matcher/command.rs
    item: CommandStart::new
    candidates:
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 214
      samples: 4
      order: 7
    - candidate: 178
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 37
      samples: 1
      order: 9
  - file: crates/client/src/policy/matcher/command.rs
    item: has_drive
    candidates:
    - candidate: 185
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 79
      samples: 2
      order: 15
  - file: crates/client/src/policy/matcher/command.rs
    item: is_doubtful_option
    candidates:
    - candidate: 185
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 39
      samples: 2
      order: 12
  - file: crates/client/src/policy/matcher/command.rs
    item: stays_in_folder
    candidates:
    - candidate: 185
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 98
      samples: 2
      order: 18
  - file: crates/client/src/policy/matcher/narrow.rs
    item: Hazards::of
    candidates:
    - candidate: 279
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/policy/matcher/narrow.rs
    item: Hazards::spelt_in
    candidates:
    - candidate: 284
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/policy/matcher/narrow.rs
    item: NarrowGlob::judge
    candidates:
    - candidate: 271
      seeds: 1
      hits: 4
      misses: 7
      measuredMs: 2357
      samples: 11
      order: 33
    - candidate: 274
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 98
      samples: 3
      order: 36
    - candidate: 279
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 84
      samples: 5
      order: 39
    - candidate: 280
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 53
      samples: 3
      order: 41
  - file: crates/client/src/policy/matcher/narrow.rs
    item: NarrowGlob::new
    candidates:
    - candidate: 266
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 17
      samples: 1
      order: 45
    - candidate: 284
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 46
  - file: crates/client/src/policy/matcher/narrow.rs
    item: climbs
    candidates:
    - candidate: 271
      seeds: 1
      hits: 0
      misses: 13
      measuredMs: 2567
      samples: 13
      order: 1
    - candidate: 279
      seeds: 1
      hits: 3
      misses: 5
      measuredMs: 226
      samples: 8
      order: 2
    - candidate: 283
      seeds: 1
      hits: 10
      misses: 0
      measuredMs: 241
      samples: 10
      order: 3
  - file: crates/client/src/policy/matcher/narrow.rs
    item: compile
    candidates:
    - candidate: 266
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 81
      samples: 2
      order: 17
    - candidate: 282
      seeds: 1
      hits: 14
      misses: 0
      measuredMs: 322
      samples: 14
      order: 18
  - file: crates/client/src/policy/matcher/syntax.rs
    item: alternatives
    candidates:
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 12
      measuredMs: 408
      samples: 12
      order: 1
    - candidate: 271
      seeds: 1
      hits: 7
      misses: 11
      measuredMs: 3326
      samples: 18
      order: 2
    - candidate: 276
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 6865
      samples: 5
      order: 14
  - file: crates/client/src/policy/matcher/syntax.rs
    item: any_of
    candidates:
    - candidate: 271
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 167
      samples: 2
      order: 42
  - file: crates/client/src/policy/matcher/syntax.rs
    item: check_size
    candidates:
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 135
      samples: 5
      order: 35
    - candidate: 276
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 537
      samples: 4
      order: 36
    - candidate: 271
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 553
      samples: 4
      order: 38
  - file: crates/client/src/policy/matcher/syntax.rs
    item: class_length
    candidates:
    - candidate: 279
      seeds: 1
      hits: 3
      misses: 8
      measuredMs: 326
      samples: 11
      order: 16
    - candidate: 281
      seeds: 1
      hits: 5
      misses: 2
      measuredMs: 140
      samples: 7
      order: 17
    - candidate: 275
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 186
      samples: 1
      order: 19
  - file: crates/client/src/policy/matcher/syntax.rs
    item: pieces
    candidates:
    - candidate: 266
      seeds: 1
      hits: 2
      misses: 3
      measuredMs: 94
      samples: 5
      order: 27
    - candidate: 282
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 135
      samples: 3
      order: 30
    - candidate: 278
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
    - candidate: 279
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 34
  - file: crates/client/src/policy/matcher/wide.rs
    item: WideGlob::for_folder
    candidates:
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 179
      samples: 4
      order: 46
    - candidate: 272
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 275
      samples: 2
      order: 47
    - candidate: 276
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 49
    - candidate: 275
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/policy/matcher/wide.rs
    item: WideGlob::for_value
    candidates:
    - candidate: 171
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 237
      samples: 4
      order: 32
    - candidate: 272
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 487
      samples: 4
      order: 33
    - candidate: 285
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 35
  - file: crates/client/src/policy/matcher/wide.rs
    item: WideGlob::judge
    candidates:
    - candidate: 251
      seeds: 1
      hits: 2
      misses: 8
      measuredMs: 234
      samples: 10
      order: 19
    - candidate: 271
      seeds: 1
      hits: 2
      misses: 8
      measuredMs: 1599
      samples: 10
      order: 21
    - candidate: 269
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 195
      samples: 6
      order: 22
    - candidate: 277
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 63
      samples: 2
      order: 25
    - candidate: 273
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/policy/matcher/wide.rs
    item: WideGlob::meant_by
    candidates:
    - candidate: 171
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 45
      samples: 2
      order: 51
    - candidate: 272
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 135
      samples: 1
      order: 52
    - candidate: 285
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/policy/matcher/wide.rs
    item: WideGlob::new
    candidates:
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 8
      samples: 1
      order: 60
    - candidate: 269
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 61
  - file: crates/client/src/policy/matcher/wide.rs
    item: check
    candidates:
    - candidate: 251
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 185
      samples: 6
      order: 39
    - candidate: 276
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 154
      samples: 3
      order: 40
    - candidate: 286
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 31
      samples: 1
      order: 44
  - file: crates/client/src/policy/matcher/wide.rs
    item: compile
    candidates:
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 64
  - file: crates/client/src/policy/matcher/wide.rs
    item: framed
    candidates:
    - candidate: 269
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 70
      samples: 2
      order: 54
    - candidate: 271
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 55
  - file: crates/client/src/policy/matcher/wide.rs
    item: is_stars
    candidates:
    - candidate: 272
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 77
      samples: 2
      order: 57
  - file: crates/client/src/policy/matcher/wide.rs
    item: paths
    candidates:
    - candidate: 271
      seeds: 1
      hits: 6
      misses: 11
      measuredMs: 2076
      samples: 17
      order: 1
    - candidate: 251
      seeds: 1
      hits: 2
      misses: 8
      measuredMs: 213
      samples: 10
      order: 4
    - candidate: 272
      seeds: 1
      hits: 2
      misses: 5
      measuredMs: 488
      samples: 7
      order: 5
    - candidate: 273
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 84
      samples: 4
      order: 11
    - candidate: 269
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 15
  - file: crates/client/src/policy/matcher/wide.rs
    item: trim
    candidates:
    - candidate: 271
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 103
      samples: 1
      order: 62
  - file: crates/client/src/policy/matcher.rs
    item: <Matcher as fmt::Display>::fmt
    candidates:
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 41
      samples: 3
      order: 54
    - candidate: 260
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 56
  - file: crates/client/src/policy/matcher.rs
    item: Matcher::excludes
    candidates:
    - candidate: 266
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 61
  - file: crates/client/src/policy/matcher.rs
    item: Matcher::may_be_respelt_as
    candidates:
    - candidate: 251
      seeds: 1
      hits: 6
      misses: 0
      measuredMs: 111
      samples: 6
      order: 31
  - file: crates/client/src/policy/matcher.rs
    item: Matcher::written
    candidates:
    - candidate: 98
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 209
      samples: 5
      order: 44
    - candidate: 180
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 96
      samples: 3
      order: 46
    - candidate: 262
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 64
  - file: crates/client/src/policy/matcher.rs
    item: Reading::of
    candidates:
    - candidate: 182
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 63
  - file: crates/client/src/policy/matcher.rs
    item: Test::as_written
    candidates:
    - candidate: 171
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 269
      samples: 4
      order: 38
    - candidate: 266
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 66
      samples: 1
      order: 40
    - candidate: 271
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 24
      samples: 1
      order: 41
    - candidate: 269
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 43
  - file: crates/client/src/policy/matcher.rs
    item: Test::judge
    candidates:
    - candidate: 171
      seeds: 1
      hits: 3
      misses: 8
      measuredMs: 340
      samples: 11
      order: 17
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 10
      measuredMs: 635
      samples: 12
      order: 19
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 209
      samples: 8
      order: 21
    - candidate: 271
      seeds: 1
      hits: 0
      misses: 7
      measuredMs: 1666
      samples: 7
      order: 22
    - candidate: 272
      seeds: 1
      hits: 1
      misses: 5
      measuredMs: 721
      samples: 6
      order: 23
    - candidate: 195
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 39
      samples: 2
      order: 25
    - candidate: 260
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
    - candidate: 288
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 65
  - file: crates/client/src/policy/matcher.rs
    item: Test::new
    candidates:
    - candidate: 171
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 36
      samples: 1
      order: 58
    - candidate: 272
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 111
      samples: 1
      order: 59
  - file: crates/client/src/policy/matcher.rs
    item: judge_options
    candidates:
    - candidate: 185
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 353
      samples: 4
      order: 49
    - candidate: 195
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 105
      samples: 2
      order: 51
    - candidate: 253
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/policy/matcher.rs
    item: same
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 14
      measuredMs: 959
      samples: 15
      order: 1
    - candidate: 185
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 359
      samples: 3
      order: 2
    - candidate: 291
      seeds: 1
      hits: 11
      misses: 0
      measuredMs: 342
      samples: 11
      order: 3
    - candidate: 287
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/policy/path.rs
    item: <Path as fmt::Display>::fmt
    candidates:
    - candidate: 177
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 49
  - file: crates/client/src/policy/path.rs
    item: Path::is_relative
    candidates:
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 71
      samples: 2
      order: 43
  - file: crates/client/src/policy/path.rs
    item: Path::is_under
    candidates:
    - candidate: 177
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 33
      samples: 2
      order: 46
  - file: crates/client/src/policy/path.rs
    item: Path::names
    candidates:
    - candidate: 177
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/policy/path.rs
    item: Path::new
    candidates:
    - candidate: 177
      seeds: 1
      hits: 9
      misses: 6
      measuredMs: 470
      samples: 15
      order: 1
    - candidate: 179
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 186
      samples: 4
      order: 3
    - candidate: 251
      seeds: 1
      hits: 1
      misses: 5
      measuredMs: 165
      samples: 6
      order: 6
    - candidate: 273
      seeds: 1
      hits: 2
      misses: 5
      measuredMs: 173
      samples: 7
      order: 8
    - candidate: 292
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 21
      samples: 1
      order: 11
  - file: crates/client/src/policy/path.rs
    item: Path::parent
    candidates:
    - candidate: 177
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 54
  - file: crates/client/src/policy/path.rs
    item: Path::shared_with
    candidates:
    - candidate: 183
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 55
  - file: crates/client/src/policy/path.rs
    item: Path::starts_elsewhere
    candidates:
    - candidate: 253
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 88
      samples: 4
      order: 38
    - candidate: 251
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 88
      samples: 3
      order: 39
    - candidate: 269
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/policy/path.rs
    item: as_on_windows
    candidates:
    - candidate: 3
      seeds: 1
      hits: 9
      misses: 0
      measuredMs: 108
      samples: 9
      order: 19
  - file: crates/client/src/policy/path.rs
    item: caseless
    candidates:
    - candidate: 251
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 51
  - file: crates/client/src/policy/path.rs
    item: refuse_variable
    candidates:
    - candidate: 251
      seeds: 1
      hits: 1
      misses: 7
      measuredMs: 220
      samples: 8
      order: 29
    - candidate: 276
      seeds: 1
      hits: 5
      misses: 1
      measuredMs: 141
      samples: 6
      order: 30
    - candidate: 285
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/policy/rule.rs
    item: <Compiled as fmt::Display>::fmt
    candidates:
    - candidate: 259
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/policy/rule.rs
    item: <Fit as fmt::Display>::fmt
    candidates:
    - candidate: 253
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/policy/rule.rs
    item: Compiled::fit
    candidates:
    - candidate: 251
      seeds: 1
      hits: 4
      misses: 1
      measuredMs: 103
      samples: 5
      order: 9
    - candidate: 289
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/policy/rule.rs
    item: Compiled::fit_call
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 72
      samples: 3
      order: 29
    - candidate: 255
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 25
      samples: 1
      order: 30
    - candidate: 258
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 34
  - file: crates/client/src/policy/rule.rs
    item: Compiled::has_conditions
    candidates:
    - candidate: 261
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 24
      samples: 2
      order: 26
  - file: crates/client/src/policy/rule.rs
    item: Compiled::names
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 140
      samples: 3
      order: 15
    - candidate: 94
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 27
      samples: 2
      order: 16
    - candidate: 256
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 17
    - candidate: 270
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/policy/rule.rs
    item: Compiled::new
    candidates:
    - candidate: 268
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 68
      samples: 4
      order: 1
    - candidate: 276
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 289
      samples: 5
      order: 3
    - candidate: 256
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
    - candidate: 266
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 8
  - file: crates/client/src/policy/rule.rs
    item: Compiled::warning
    candidates:
    - candidate: 254
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 14
      samples: 3
      order: 19
  - file: crates/client/src/policy/rule.rs
    item: Rule::text
    candidates:
    - candidate: 94
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 50
      samples: 2
      order: 23
    - candidate: 259
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/policy/written.rs
    item: WrittenRule<Argument,Matchers>::into_rule
    candidates:
    - candidate: 94
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 27
  - file: crates/client/src/policy/written.rs
    item: from_json
    candidates:
    - candidate: 294
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/policy/written.rs
    item: from_toml
    candidates:
    - candidate: 94
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 125
      samples: 5
      order: 11
    - candidate: 268
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 15
  - file: crates/client/src/policy/written.rs
    item: json
    candidates:
    - candidate: 182
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 4
      samples: 1
      order: 29
  - file: crates/client/src/policy/written.rs
    item: matcher
    candidates:
    - candidate: 177
      seeds: 1
      hits: 3
      misses: 6
      measuredMs: 553
      samples: 9
      order: 1
    - candidate: 266
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 66
      samples: 4
      order: 3
  - file: crates/client/src/policy/written.rs
    item: matchers
    candidates:
    - candidate: 177
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 105
      samples: 4
      order: 17
    - candidate: 178
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/policy/written.rs
    item: refuse_strays
    candidates:
    - candidate: 265
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 16
      samples: 1
      order: 25
  - file: crates/client/src/policy/written.rs
    item: refuse_strays_in
    candidates:
    - candidate: 265
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 40
      samples: 2
      order: 22
  - file: crates/client/src/policy.rs
    item: Policy::by_rule
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/policy.rs
    item: Policy::explain
    candidates:
    - candidate: 82
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/policy.rs
    item: Policy::from_json
    candidates:
    - candidate: 294
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/policy.rs
    item: Policy::from_toml
    candidates:
    - candidate: 94
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 17
  - file: crates/client/src/policy.rs
    item: Policy::is
    candidates:
    - candidate: 238
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/policy.rs
    item: Policy::new
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/policy.rs
    item: Policy::outlook
    candidates:
    - candidate: 180
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 116
      samples: 4
      order: 1
    - candidate: 198
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 20
      samples: 2
      order: 2
  - file: crates/client/src/policy.rs
    item: Policy::restriction
    candidates:
    - candidate: 293
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 26
      samples: 1
      order: 21
  - file: crates/client/src/policy.rs
    item: Policy::rules
    candidates:
    - candidate: 267
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 33
      samples: 2
      order: 6
  - file: crates/client/src/policy.rs
    item: Policy::warnings
    candidates:
    - candidate: 254
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 16
      samples: 2
      order: 9
  - file: crates/client/src/policy.rs
    item: PolicyError::line
    candidates:
    - candidate: 265
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 17
      samples: 2
      order: 12
  - file: crates/client/src/thread/advance.rs
    item: Thread::advance
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/thread/advance.rs
    item: Thread::can_go_on
    candidates:
    - candidate: 14
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 66
      samples: 2
      order: 6
    - candidate: 78
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 15
      samples: 2
      order: 7
  - file: crates/client/src/thread/advance.rs
    item: Thread::exceeded_limit
    candidates:
    - candidate: 70
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 76
      samples: 4
      order: 1
    - candidate: 340
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 5
  - file: crates/client/src/thread/advance.rs
    item: Thread::has_all_answers
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 11
  - file: crates/client/src/thread/advance.rs
    item: Thread::next_run
    candidates:
    - candidate: 111
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 10
      samples: 1
      order: 13
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::call
    candidates:
    - candidate: 21
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 67
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::denial_in
    candidates:
    - candidate: 4
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 14
      samples: 1
      order: 33
    - candidate: 23
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 35
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::entry
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 70
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::kind
    candidates:
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 64
      samples: 1
      order: 49
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::message
    candidates:
    - candidate: 20
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 51
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::on_the_wire
    candidates:
    - candidate: 35
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 69
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::record
    candidates:
    - candidate: 50
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 68
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::repeated
    candidates:
    - candidate: 60
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 55
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestion::to_interrupt
    candidates:
    - candidate: 32
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 21
      samples: 1
      order: 53
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 54
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::about
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 16
      samples: 1
      order: 43
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::answer
    candidates:
    - candidate: 19
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9
      samples: 1
      order: 47
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::answered
    candidates:
    - candidate: 23
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 15
      samples: 2
      order: 22
    - candidate: 13
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 65
      samples: 2
      order: 23
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::ask
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 63
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::ask_again
    candidates:
    - candidate: 54
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 64
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::deadlines
    candidates:
    - candidate: 19
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 58
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::denied_calls
    candidates:
    - candidate: 53
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 59
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::due
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 24
      samples: 2
      order: 29
    - candidate: 13
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::find_open
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 39
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::is_empty
    candidates:
    - candidate: 58
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 13
      samples: 1
      order: 45
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::make_overdue
    candidates:
    - candidate: 157
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 31
      samples: 2
      order: 26
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::mark_heard
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 65
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::mark_sent
    candidates:
    - candidate: 13
      seeds: 1
      hits: 4
      misses: 2
      measuredMs: 204
      samples: 6
      order: 1
    - candidate: 46
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 142
      samples: 5
      order: 2
    - candidate: 23
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 3
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::open
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 13
      samples: 1
      order: 37
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::outgoing
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 61
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::reopen
    candidates:
    - candidate: 62
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 17
      samples: 1
      order: 41
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::resume
    candidates:
    - candidate: 13
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 60
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::sent
    candidates:
    - candidate: 50
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 62
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::unanswered
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::with_resend_warning
    candidates:
    - candidate: 23
      seeds: 1
      hits: 4
      misses: 2
      measuredMs: 238
      samples: 6
      order: 16
    - candidate: 52
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 71
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::withdraw_answers
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 66
  - file: crates/client/src/thread/agent.rs
    item: AgentQuestions::withdrawable
    candidates:
    - candidate: 62
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 90
      samples: 3
      order: 9
    - candidate: 46
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 149
      samples: 5
      order: 10
  - file: crates/client/src/thread/answer.rs
    item: AgentQuestion::check_clear
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 11
      measuredMs: 434
      samples: 11
      order: 8
    - candidate: 33
      seeds: 1
      hits: 4
      misses: 6
      measuredMs: 291
      samples: 10
      order: 9
    - candidate: 37
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 152
      samples: 5
      order: 10
    - candidate: 58
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 95
      samples: 4
      order: 11
    - candidate: 15
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 20
      samples: 1
      order: 28
    - candidate: 66
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/answer.rs
    item: AgentQuestion::decide
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 12
      measuredMs: 434
      samples: 13
      order: 1
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 11
      measuredMs: 306
      samples: 11
      order: 2
    - candidate: 21
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 204
      samples: 8
      order: 3
    - candidate: 39
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 190
      samples: 5
      order: 4
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 363
      samples: 8
      order: 5
    - candidate: 18
      seeds: 1
      hits: 0
      misses: 7
      measuredMs: 308
      samples: 7
      order: 7
    - candidate: 50
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 145
      samples: 4
      order: 24
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 189
      samples: 2
      order: 25
    - candidate: 68
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
    - candidate: 11
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread/answer.rs
    item: AgentQuestion::edit
    candidates:
    - candidate: 18
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 20
      samples: 3
      order: 15
  - file: crates/client/src/thread/answer.rs
    item: AgentQuestion::takes_denial
    candidates:
    - candidate: 21
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 45
      samples: 2
      order: 19
    - candidate: 39
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/thread/answer.rs
    item: edit_in
    candidates:
    - candidate: 15
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/answer.rs
    item: with_edit
    candidates:
    - candidate: 26
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 23
      samples: 1
      order: 22
  - file: crates/client/src/thread/asking.rs
    item: Ask::of_confirmation
    candidates:
    - candidate: 43
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 46
      samples: 2
      order: 16
    - candidate: 165
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/thread/asking.rs
    item: Ask::plain_no
    candidates:
    - candidate: 35
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 24
      samples: 1
      order: 21
  - file: crates/client/src/thread/asking.rs
    item: Ask::read_review
    candidates:
    - candidate: 35
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 47
      samples: 3
      order: 19
    - candidate: 34
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread/asking.rs
    item: StatedCall::in_metadata
    candidates:
    - candidate: 20
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 8
      samples: 1
      order: 23
    - candidate: 32
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/thread/asking.rs
    item: StatedCall::in_object
    candidates:
    - candidate: 20
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 24
      samples: 2
      order: 25
    - candidate: 30
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 34
  - file: crates/client/src/thread/asking.rs
    item: approval
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 28
  - file: crates/client/src/thread/asking.rs
    item: in_words
    candidates:
    - candidate: 37
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 160
      samples: 5
      order: 7
    - candidate: 36
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 35
  - file: crates/client/src/thread/asking.rs
    item: is_made_up
    candidates:
    - candidate: 165
      seeds: 1
      hits: 2
      misses: 6
      measuredMs: 785
      samples: 8
      order: 1
    - candidate: 41
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 107
      samples: 2
      order: 30
  - file: crates/client/src/thread/asking.rs
    item: objects
    candidates:
    - candidate: 20
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 19
      samples: 1
      order: 26
    - candidate: 32
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread/asking.rs
    item: resumes_alone
    candidates:
    - candidate: 28
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 71
      samples: 3
      order: 12
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 13
  - file: crates/client/src/thread/asking.rs
    item: schema_of
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/audit.rs
    item: AgentApproval::decline
    candidates:
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/thread/audit.rs
    item: AgentApproval::is_about
    candidates:
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 125
      samples: 3
      order: 68
    - candidate: 34
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 32
      samples: 1
      order: 69
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::answer
    candidates:
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 40
      samples: 2
      order: 25
    - candidate: 33
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 26
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::ask
    candidates:
    - candidate: 29
      seeds: 1
      hits: 3
      misses: 10
      measuredMs: 569
      samples: 13
      order: 11
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 9
      measuredMs: 727
      samples: 9
      order: 12
    - candidate: 37
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 328
      samples: 8
      order: 14
    - candidate: 96
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 54
      samples: 2
      order: 79
    - candidate: 230
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 80
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::ask_again
    candidates:
    - candidate: 54
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 49
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::denial_of
    candidates:
    - candidate: 29
      seeds: 1
      hits: 8
      misses: 3
      measuredMs: 357
      samples: 11
      order: 1
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::expire
    candidates:
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::find
    candidates:
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::iter
    candidates:
    - candidate: 33
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::name_decider
    candidates:
    - candidate: 95
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::on_branch
    candidates:
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 22
      samples: 1
      order: 34
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::path
    candidates:
    - candidate: 215
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 34
      samples: 1
      order: 72
  - file: crates/client/src/thread/audit.rs
    item: AgentApprovals::return_to
    candidates:
    - candidate: 215
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 78
  - file: crates/client/src/thread/audit.rs
    item: AskingCall::find
    candidates:
    - candidate: 230
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 19
      samples: 1
      order: 76
  - file: crates/client/src/thread/audit.rs
    item: AskingCall::is
    candidates:
    - candidate: 230
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 155
      samples: 3
      order: 60
    - candidate: 229
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 26
      samples: 1
      order: 61
  - file: crates/client/src/thread/audit.rs
    item: Thread::agents_entry
    candidates:
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 18
      samples: 1
      order: 38
    - candidate: 95
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 39
  - file: crates/client/src/thread/audit.rs
    item: Thread::audit
    candidates:
    - candidate: 33
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 126
      samples: 3
      order: 28
    - candidate: 95
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 24
      samples: 1
      order: 29
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/audit.rs
    item: Thread::entry
    candidates:
    - candidate: 97
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 40
  - file: crates/client/src/thread/audit.rs
    item: Thread::own_entry
    candidates:
    - candidate: 89
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 56
      samples: 2
      order: 31
    - candidate: 97
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread/audit.rs
    item: Thread::stands_in_for
    candidates:
    - candidate: 38
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 307
      samples: 4
      order: 55
    - candidate: 81
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/thread/audit.rs
    item: may_hold
    candidates:
    - candidate: 29
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 127
      samples: 3
      order: 64
    - candidate: 92
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 67
  - file: crates/client/src/thread/audit.rs
    item: stands_in_for
    candidates:
    - candidate: 38
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 244
      samples: 4
      order: 19
  - file: crates/client/src/thread/branches.rs
    item: Branches::are_mixed_up
    candidates:
    - candidate: 106
      seeds: 1
      hits: 6
      misses: 4
      measuredMs: 190
      samples: 10
      order: 1
    - candidate: 218
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 9
      samples: 1
      order: 47
    - candidate: 217
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/thread/branches.rs
    item: Branches::current
    candidates:
    - candidate: 104
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 65
      samples: 1
      order: 41
    - candidate: 109
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/thread/branches.rs
    item: Branches::end_of
    candidates:
    - candidate: 104
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 45
      samples: 2
      order: 31
  - file: crates/client/src/thread/branches.rs
    item: Branches::forks
    candidates:
    - candidate: 109
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 126
      samples: 5
      order: 16
  - file: crates/client/src/thread/branches.rs
    item: Branches::forks_at
    candidates:
    - candidate: 114
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 33
      samples: 2
      order: 38
  - file: crates/client/src/thread/branches.rs
    item: Branches::list
    candidates:
    - candidate: 108
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 83
      samples: 4
      order: 10
    - candidate: 127
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 67
      samples: 3
      order: 11
  - file: crates/client/src/thread/branches.rs
    item: Branches::note_answer
    candidates:
    - candidate: 106
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 45
  - file: crates/client/src/thread/branches.rs
    item: Branches::note_prompt
    candidates:
    - candidate: 106
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 54
      samples: 3
      order: 34
    - candidate: 214
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 49
  - file: crates/client/src/thread/branches.rs
    item: State::branch
    candidates:
    - candidate: 105
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 72
      samples: 2
      order: 27
    - candidate: 109
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 23
      samples: 2
      order: 28
    - candidate: 246
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/branches.rs
    item: State::go_back
    candidates:
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 108
      samples: 4
      order: 22
    - candidate: 109
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 26
      samples: 1
      order: 25
    - candidate: 308
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/thread/branches.rs
    item: State::restore
    candidates:
    - candidate: 105
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 46
  - file: crates/client/src/thread/branches.rs
    item: edited
    candidates:
    - candidate: 110
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 43
  - file: crates/client/src/thread/briefing.rs
    item: Thread::add_briefings
    candidates:
    - candidate: 130
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 103
      samples: 2
      order: 13
    - candidate: 131
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 33
      samples: 1
      order: 14
  - file: crates/client/src/thread/briefing.rs
    item: Thread::briefed_messages
    candidates:
    - candidate: 132
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/thread/briefing.rs
    item: Thread::handle_briefing
    candidates:
    - candidate: 130
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 22
      samples: 1
      order: 16
  - file: crates/client/src/thread/briefing.rs
    item: Thread::request_to_brief
    candidates:
    - candidate: 130
      seeds: 1
      hits: 3
      misses: 2
      measuredMs: 152
      samples: 5
      order: 1
    - candidate: 133
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 33
      samples: 1
      order: 4
  - file: crates/client/src/thread/briefing.rs
    item: Thread::was_just_told
    candidates:
    - candidate: 131
      seeds: 1
      hits: 4
      misses: 1
      measuredMs: 427
      samples: 5
      order: 7
  - file: crates/client/src/thread/checkpoint.rs
    item: Backlog::add
    candidates:
    - candidate: 113
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 76
      samples: 4
      order: 22
  - file: crates/client/src/thread/checkpoint.rs
    item: Backlog::has_enough_bytes
    candidates:
    - candidate: 113
      seeds: 1
      hits: 0
      misses: 9
      measuredMs: 644
      samples: 9
      order: 16
    - candidate: 204
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 17876
      samples: 5
      order: 53
    - candidate: 200
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 235
      samples: 3
      order: 54
  - file: crates/client/src/thread/checkpoint.rs
    item: Backlog::is_due
    candidates:
    - candidate: 113
      seeds: 1
      hits: 1
      misses: 6
      measuredMs: 364
      samples: 7
      order: 27
    - candidate: 200
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 79
      samples: 2
      order: 62
  - file: crates/client/src/thread/checkpoint.rs
    item: Fold::can_take
    candidates:
    - candidate: 204
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 4029
      samples: 3
      order: 34
    - candidate: 113
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 155
      samples: 3
      order: 35
  - file: crates/client/src/thread/checkpoint.rs
    item: Fold::from_checkpoint
    candidates:
    - candidate: 204
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 6055
      samples: 4
      order: 38
    - candidate: 201
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 67
  - file: crates/client/src/thread/checkpoint.rs
    item: Fold::load
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 301
      samples: 8
      order: 1
    - candidate: 113
      seeds: 1
      hits: 6
      misses: 3
      measuredMs: 418
      samples: 9
      order: 2
    - candidate: 199
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 2354
      samples: 2
      order: 4
    - candidate: 205
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 65
  - file: crates/client/src/thread/checkpoint.rs
    item: Fold::with
    candidates:
    - candidate: 14
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 51
      samples: 3
      order: 30
    - candidate: 161
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 11
      samples: 1
      order: 31
  - file: crates/client/src/thread/checkpoint.rs
    item: Thread::checkpoint
    candidates:
    - candidate: 113
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 43
      samples: 2
      order: 42
    - candidate: 204
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 1592
      samples: 1
      order: 43
  - file: crates/client/src/thread/checkpoint.rs
    item: Thread::poll_checkpoint
    candidates:
    - candidate: 113
      seeds: 1
      hits: 0
      misses: 8
      measuredMs: 532
      samples: 8
      order: 11
    - candidate: 204
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 13318
      samples: 6
      order: 12
    - candidate: 200
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 338
      samples: 2
      order: 59
  - file: crates/client/src/thread/checkpoint.rs
    item: destination
    candidates:
    - candidate: 106
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 78
      samples: 2
      order: 45
    - candidate: 113
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/thread/checkpoint.rs
    item: seal
    candidates:
    - candidate: 199
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 72
      samples: 1
      order: 48
  - file: crates/client/src/thread/claims/words.rs
    item: has
    candidates:
    - candidate: 136
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 41
      samples: 2
      order: 1
  - file: crates/client/src/thread/claims.rs
    item: Request::is_claimed_by
    candidates:
    - candidate: 5
      seeds: 1
      hits: 3
      misses: 17
      measuredMs: 700
      samples: 20
      order: 1
    - candidate: 7
      seeds: 1
      hits: 10
      misses: 19
      measuredMs: 560
      samples: 29
      order: 2
    - candidate: 6
      seeds: 1
      hits: 10
      misses: 8
      measuredMs: 286
      samples: 18
      order: 8
    - candidate: 147
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 82
      samples: 2
      order: 130
    - candidate: 144
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 72
      samples: 2
      order: 131
    - candidate: 146
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 37
      samples: 1
      order: 132
  - file: crates/client/src/thread/claims.rs
    item: Request::of
    candidates:
    - candidate: 7
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 11
      samples: 2
      order: 99
    - candidate: 6
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 101
  - file: crates/client/src/thread/claims.rs
    item: actions
    candidates:
    - candidate: 5
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 78
      samples: 4
      order: 89
  - file: crates/client/src/thread/claims.rs
    item: claims_change
    candidates:
    - candidate: 136
      seeds: 1
      hits: 5
      misses: 4
      measuredMs: 288
      samples: 9
      order: 32
    - candidate: 6
      seeds: 1
      hits: 11
      misses: 9
      measuredMs: 338
      samples: 20
      order: 36
    - candidate: 7
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 86
      samples: 4
      order: 52
    - candidate: 142
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 122
  - file: crates/client/src/thread/claims.rs
    item: is_english
    candidates:
    - candidate: 7
      seeds: 1
      hits: 7
      misses: 4
      measuredMs: 205
      samples: 11
      order: 53
    - candidate: 6
      seeds: 1
      hits: 9
      misses: 10
      measuredMs: 323
      samples: 19
      order: 54
    - candidate: 143
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 128
  - file: crates/client/src/thread/claims.rs
    item: is_file
    candidates:
    - candidate: 6
      seeds: 1
      hits: 2
      misses: 3
      measuredMs: 108
      samples: 5
      order: 94
    - candidate: 7
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 26
      samples: 2
      order: 95
    - candidate: 145
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 135
  - file: crates/client/src/thread/claims.rs
    item: is_negation
    candidates:
    - candidate: 7
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 38
      samples: 2
      order: 105
    - candidate: 5
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 106
  - file: crates/client/src/thread/claims.rs
    item: prose
    candidates:
    - candidate: 5
      seeds: 1
      hits: 4
      misses: 1
      measuredMs: 134
      samples: 5
      order: 71
    - candidate: 7
      seeds: 1
      hits: 4
      misses: 1
      measuredMs: 54
      samples: 5
      order: 75
  - file: crates/client/src/thread/claims.rs
    item: seems_english
    candidates:
    - candidate: 7
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 89
      samples: 4
      order: 107
    - candidate: 6
      seeds: 1
      hits: 3
      misses: 3
      measuredMs: 216
      samples: 6
      order: 108
    - candidate: 143
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 114
  - file: crates/client/src/thread/claims.rs
    item: sentences
    candidates:
    - candidate: 5
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 40
      samples: 2
      order: 102
  - file: crates/client/src/thread/claims.rs
    item: words_of
    candidates:
    - candidate: 5
      seeds: 1
      hits: 7
      misses: 0
      measuredMs: 109
      samples: 7
      order: 81
  - file: crates/client/src/thread/correction.rs
    item: Thread::correct_reply
    candidates:
    - candidate: 135
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 85
      samples: 3
      order: 33
    - candidate: 51
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 15
      samples: 1
      order: 34
    - candidate: 138
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 8
      samples: 1
      order: 35
  - file: crates/client/src/thread/correction.rs
    item: Thread::correction
    candidates:
    - candidate: 135
      seeds: 1
      hits: 10
      misses: 4
      measuredMs: 356
      samples: 14
      order: 1
    - candidate: 139
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 77
      samples: 3
      order: 3
    - candidate: 136
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 26
      samples: 1
      order: 13
  - file: crates/client/src/thread/correction.rs
    item: Thread::has_agents_calls
    candidates:
    - candidate: 140
      seeds: 1
      hits: 1
      misses: 5
      measuredMs: 118
      samples: 6
      order: 28
    - candidate: 136
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 138
      samples: 2
      order: 31
    - candidate: 141
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 37
      samples: 1
      order: 36
  - file: crates/client/src/thread/correction.rs
    item: Thread::has_made_change
    candidates:
    - candidate: 138
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 93
      samples: 4
      order: 23
  - file: crates/client/src/thread/correction.rs
    item: failures
    candidates:
    - candidate: 135
      seeds: 1
      hits: 5
      misses: 3
      measuredMs: 180
      samples: 8
      order: 15
    - candidate: 139
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 112
      samples: 2
      order: 19
    - candidate: 134
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 39
  - file: crates/client/src/thread/encrypted.rs
    item: Origins::change
    candidates:
    - candidate: 111
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 79
      samples: 2
      order: 7
    - candidate: 150
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 12
      samples: 1
      order: 8
  - file: crates/client/src/thread/encrypted.rs
    item: Origins::withhold
    candidates:
    - candidate: 111
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 8
      samples: 1
      order: 10
  - file: crates/client/src/thread/encrypted.rs
    item: slots
    candidates:
    - candidate: 111
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 32
      samples: 2
      order: 1
    - candidate: 151
      seeds: 1
      hits: 3
      misses: 1
      measuredMs: 158
      samples: 4
      order: 2
  - file: crates/client/src/thread/going_back.rs
    item: Thread::check_agent_went_back
    candidates:
    - candidate: 106
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 85
      samples: 4
      order: 9
    - candidate: 217
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/going_back.rs
    item: Thread::check_not_at_work
    candidates:
    - candidate: 104
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 44
      samples: 2
      order: 21
    - candidate: 216
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/thread/going_back.rs
    item: Thread::commit_return
    candidates:
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread/going_back.rs
    item: Thread::go_back
    candidates:
    - candidate: 49
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 19
  - file: crates/client/src/thread/going_back.rs
    item: Thread::plan_edit
    candidates:
    - candidate: 105
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
  - file: crates/client/src/thread/going_back.rs
    item: Thread::plan_regenerate
    candidates:
    - candidate: 126
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 34
      samples: 1
      order: 25
    - candidate: 219
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/going_back.rs
    item: Thread::plan_switch
    candidates:
    - candidate: 104
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 16
      samples: 1
      order: 17
  - file: crates/client/src/thread/going_back.rs
    item: Thread::regeneration_note
    candidates:
    - candidate: 106
      seeds: 1
      hits: 6
      misses: 1
      measuredMs: 188
      samples: 7
      order: 1
    - candidate: 61
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/thread/going_back.rs
    item: Thread::start_of_turn
    candidates:
    - candidate: 105
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 28
  - file: crates/client/src/thread/going_back.rs
    item: is_prompt
    candidates:
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 8
      samples: 1
      order: 23
    - candidate: 112
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/thread/going_back.rs
    item: position
    candidates:
    - candidate: 104
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 69
      samples: 2
      order: 13
  - file: crates/client/src/thread/handover.rs
    item: Thread::abandon_run
    candidates:
    - candidate: 53
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 24
      samples: 1
      order: 44
  - file: crates/client/src/thread/handover.rs
    item: Thread::cross_check
    candidates:
    - candidate: 72
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 54
      samples: 3
      order: 16
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 62
      samples: 1
      order: 17
  - file: crates/client/src/thread/handover.rs
    item: Thread::hand_over
    candidates:
    - candidate: 10
      seeds: 1
      hits: 7
      misses: 15
      measuredMs: 572
      samples: 22
      order: 23
    - candidate: 28
      seeds: 1
      hits: 1
      misses: 11
      measuredMs: 398
      samples: 12
      order: 25
    - candidate: 106
      seeds: 1
      hits: 1
      misses: 11
      measuredMs: 484
      samples: 12
      order: 30
    - candidate: 47
      seeds: 1
      hits: 3
      misses: 6
      measuredMs: 320
      samples: 9
      order: 31
    - candidate: 72
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 242
      samples: 5
      order: 32
    - candidate: 17
      seeds: 1
      hits: 1
      misses: 4
      measuredMs: 182
      samples: 5
      order: 38
    - candidate: 9
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
    - candidate: 211
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/thread/handover.rs
    item: Thread::has_result
    candidates:
    - candidate: 207
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 30
      samples: 2
      order: 20
  - file: crates/client/src/thread/handover.rs
    item: Thread::sort_work
    candidates:
    - candidate: 8
      seeds: 1
      hits: 2
      misses: 18
      measuredMs: 810
      samples: 20
      order: 1
    - candidate: 94
      seeds: 1
      hits: 0
      misses: 11
      measuredMs: 441
      samples: 11
      order: 2
    - candidate: 46
      seeds: 1
      hits: 4
      misses: 11
      measuredMs: 561
      samples: 15
      order: 3
    - candidate: 43
      seeds: 1
      hits: 2
      misses: 9
      measuredMs: 389
      samples: 11
      order: 8
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 179
      samples: 4
      order: 46
    - candidate: 42
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 137
      samples: 3
      order: 48
    - candidate: 48
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
    - candidate: 44
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/thread/handover.rs
    item: Thread::take_call
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/thread/history.rs
    item: History::add
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 69
  - file: crates/client/src/thread/history.rs
    item: History::add_calls
    candidates:
    - candidate: 8
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 38
      samples: 3
      order: 59
  - file: crates/client/src/thread/history.rs
    item: History::add_orphan
    candidates:
    - candidate: 220
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 11
      samples: 1
      order: 67
  - file: crates/client/src/thread/history.rs
    item: History::add_result
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 16
      samples: 1
      order: 65
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 66
  - file: crates/client/src/thread/history.rs
    item: History::awaited
    candidates:
    - candidate: 43
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 81
      samples: 3
      order: 53
    - candidate: 46
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 172
      samples: 4
      order: 54
    - candidate: 44
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 84
  - file: crates/client/src/thread/history.rs
    item: History::describe_media
    candidates:
    - candidate: 239
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 18
      samples: 1
      order: 63
  - file: crates/client/src/thread/history.rs
    item: History::of
    candidates:
    - candidate: 8
      seeds: 1
      hits: 3
      misses: 3
      measuredMs: 174
      samples: 6
      order: 33
    - candidate: 29
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 89
      samples: 2
      order: 34
    - candidate: 222
      seeds: 1
      hits: 5
      misses: 1
      measuredMs: 123
      samples: 6
      order: 38
    - candidate: 213
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/thread/history.rs
    item: match_ledger
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 13
      samples: 1
      order: 73
  - file: crates/client/src/thread/history.rs
    item: put_back
    candidates:
    - candidate: 220
      seeds: 1
      hits: 5
      misses: 12
      measuredMs: 541
      samples: 17
      order: 1
    - candidate: 223
      seeds: 1
      hits: 2
      misses: 7
      measuredMs: 261
      samples: 9
      order: 6
    - candidate: 226
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 115
      samples: 4
      order: 7
    - candidate: 222
      seeds: 1
      hits: 9
      misses: 3
      measuredMs: 403
      samples: 12
      order: 10
  - file: crates/client/src/thread/history.rs
    item: restated
    candidates:
    - candidate: 85
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 95
      samples: 4
      order: 75
    - candidate: 73
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 48
      samples: 2
      order: 76
  - file: crates/client/src/thread/history.rs
    item: result_of
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 12
      samples: 1
      order: 71
    - candidate: 342
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 72
  - file: crates/client/src/thread/history.rs
    item: room_in_turn
    candidates:
    - candidate: 220
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 232
      samples: 6
      order: 17
    - candidate: 222
      seeds: 1
      hits: 11
      misses: 3
      measuredMs: 490
      samples: 14
      order: 18
    - candidate: 225
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 118
      samples: 2
      order: 26
    - candidate: 227
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 23
      samples: 1
      order: 30
  - file: crates/client/src/thread/history.rs
    item: slots_of
    candidates:
    - candidate: 8
      seeds: 1
      hits: 4
      misses: 4
      measuredMs: 239
      samples: 8
      order: 45
    - candidate: 163
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 66
      samples: 2
      order: 50
    - candidate: 221
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 85
  - file: crates/client/src/thread/output.rs
    item: Thread::add_demands
    candidates:
    - candidate: 114
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 17
      samples: 2
      order: 5
    - candidate: 247
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
  - file: crates/client/src/thread/output.rs
    item: Thread::complete
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/thread/output.rs
    item: Thread::finish_turn
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/thread/output.rs
    item: Thread::output
    candidates:
    - candidate: 244
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 11
      samples: 1
      order: 1
    - candidate: 246
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 28
      samples: 2
      order: 2
  - file: crates/client/src/thread/output.rs
    item: Thread::schema
    candidates:
    - candidate: 245
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 12
  - file: crates/client/src/thread/output.rs
    item: unfenced
    candidates:
    - candidate: 244
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 7
      samples: 1
      order: 8
  - file: crates/client/src/thread/parts.rs
    item: Thread::is_streaming
    candidates:
    - candidate: 321
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 789
      samples: 2
      order: 12
    - candidate: 164
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 90
      samples: 2
      order: 13
  - file: crates/client/src/thread/parts.rs
    item: Thread::parts
    candidates:
    - candidate: 107
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 142
      samples: 5
      order: 7
    - candidate: 321
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 1791
      samples: 3
      order: 9
    - candidate: 164
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 44
      samples: 2
      order: 10
    - candidate: 165
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 122
      samples: 1
      order: 11
    - candidate: 349
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/thread/parts.rs
    item: add_approval
    candidates:
    - candidate: 165
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 18
  - file: crates/client/src/thread/parts.rs
    item: add_correction
    candidates:
    - candidate: 137
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/thread/parts.rs
    item: add_own
    candidates:
    - candidate: 160
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 168
      samples: 6
      order: 1
    - candidate: 354
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 274
      samples: 4
      order: 2
    - candidate: 352
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/thread/parts.rs
    item: parsed
    candidates:
    - candidate: 353
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 40
      samples: 1
      order: 16
  - file: crates/client/src/thread/questions.rs
    item: Thread::can_withdraw
    candidates:
    - candidate: 358
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 61
      samples: 3
      order: 30
    - candidate: 359
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread/questions.rs
    item: Thread::deadlines
    candidates:
    - candidate: 156
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/thread/questions.rs
    item: Thread::decide
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 8
      measuredMs: 231
      samples: 9
      order: 9
    - candidate: 102
      seeds: 1
      hits: 1
      misses: 6
      measuredMs: 323
      samples: 7
      order: 11
    - candidate: 103
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 46
      samples: 2
      order: 54
    - candidate: 100
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 56
  - file: crates/client/src/thread/questions.rs
    item: Thread::decline_agents_questions
    candidates:
    - candidate: 13
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 52
  - file: crates/client/src/thread/questions.rs
    item: Thread::expire_questions
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 118
      samples: 2
      order: 38
    - candidate: 19
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 39
  - file: crates/client/src/thread/questions.rs
    item: Thread::in_history
    candidates:
    - candidate: 20
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 18
      samples: 1
      order: 48
  - file: crates/client/src/thread/questions.rs
    item: Thread::note_made_up_calls
    candidates:
    - candidate: 165
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 125
      samples: 2
      order: 43
  - file: crates/client/src/thread/questions.rs
    item: Thread::note_overdue
    candidates:
    - candidate: 157
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 138
      samples: 4
      order: 26
    - candidate: 159
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 28
  - file: crates/client/src/thread/questions.rs
    item: Thread::relay
    candidates:
    - candidate: 99
      seeds: 1
      hits: 0
      misses: 5
      measuredMs: 180
      samples: 5
      order: 16
    - candidate: 156
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 88
      samples: 4
      order: 17
    - candidate: 305
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 25
      samples: 1
      order: 19
    - candidate: 12
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/thread/questions.rs
    item: Thread::resolve
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/thread/questions.rs
    item: Thread::settle_on_opening
    candidates:
    - candidate: 194
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 65
      samples: 4
      order: 21
  - file: crates/client/src/thread/questions.rs
    item: Thread::subject_of
    candidates:
    - candidate: 20
      seeds: 1
      hits: 5
      misses: 3
      measuredMs: 140
      samples: 8
      order: 1
    - candidate: 27
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 39
      samples: 1
      order: 8
    - candidate: 31
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 58
  - file: crates/client/src/thread/questions.rs
    item: Thread::take_questions
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 57
      samples: 1
      order: 46
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/thread/questions.rs
    item: Thread::tell_agent
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 53
  - file: crates/client/src/thread/questions.rs
    item: Thread::tell_of_conflicts
    candidates:
    - candidate: 20
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 30
      samples: 3
      order: 34
  - file: crates/client/src/thread/questions.rs
    item: Thread::withdrawal
    candidates:
    - candidate: 357
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 95
      samples: 2
      order: 40
  - file: crates/client/src/thread/queue.rs
    item: Thread::go_on_with_queue
    candidates:
    - candidate: 49
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 7
  - file: crates/client/src/thread/queue.rs
    item: Thread::resume
    candidates:
    - candidate: 194
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 9
  - file: crates/client/src/thread/queue.rs
    item: Thread::send_queued
    candidates:
    - candidate: 49
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 38
      samples: 3
      order: 1
  - file: crates/client/src/thread/queue.rs
    item: Thread::withdraw
    candidates:
    - candidate: 302
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 91
      samples: 2
      order: 5
  - file: crates/client/src/thread/restore.rs
    item: Thread::absorb
    candidates:
    - candidate: 99
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 23
      samples: 1
      order: 3
  - file: crates/client/src/thread/restore.rs
    item: Thread::import
    candidates:
    - candidate: 112
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 1
  - file: crates/client/src/thread/restore.rs
    item: Thread::new
    candidates:
    - candidate: 355
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/thread/restore.rs
    item: Thread::recover
    candidates:
    - candidate: 303
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 74
      samples: 3
      order: 6
  - file: crates/client/src/thread/restore.rs
    item: Thread::rewind
    candidates:
    - candidate: 304
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/thread/resuming.rs
    item: Thread::add_answers
    candidates:
    - candidate: 10
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 121
      samples: 6
      order: 16
    - candidate: 37
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 55
      samples: 3
      order: 19
  - file: crates/client/src/thread/resuming.rs
    item: Thread::ask_again
    candidates:
    - candidate: 54
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 49
      samples: 2
      order: 39
    - candidate: 52
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/thread/resuming.rs
    item: Thread::calls_passed_over
    candidates:
    - candidate: 56
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 87
      samples: 2
      order: 34
    - candidate: 46
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 12
      samples: 1
      order: 35
  - file: crates/client/src/thread/resuming.rs
    item: Thread::hold_prompt
    candidates:
    - candidate: 28
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 58
      samples: 3
      order: 30
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/thread/resuming.rs
    item: Thread::outgoing_history
    candidates:
    - candidate: 8
      seeds: 1
      hits: 4
      misses: 2
      measuredMs: 125
      samples: 6
      order: 9
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 27
      samples: 1
      order: 11
  - file: crates/client/src/thread/resuming.rs
    item: Thread::prepare_request
    candidates:
    - candidate: 57
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 31
      samples: 2
      order: 37
    - candidate: 64
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 46
  - file: crates/client/src/thread/resuming.rs
    item: Thread::repeat_answers
    candidates:
    - candidate: 60
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/thread/resuming.rs
    item: Thread::settle_resume
    candidates:
    - candidate: 50
      seeds: 1
      hits: 5
      misses: 2
      measuredMs: 161
      samples: 7
      order: 23
    - candidate: 22
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/thread/resuming.rs
    item: insert
    candidates:
    - candidate: 46
      seeds: 1
      hits: 3
      misses: 7
      measuredMs: 341
      samples: 10
      order: 1
    - candidate: 165
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 603
      samples: 6
      order: 2
    - candidate: 44
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 54
      samples: 2
      order: 43
  - file: crates/client/src/thread/resuming.rs
    item: member
    candidates:
    - candidate: 16
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 49
  - file: crates/client/src/thread/resuming.rs
    item: tool_message
    candidates:
    - candidate: 46
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 40
  - file: crates/client/src/thread/run.rs
    item: Run::attribute
    candidates:
    - candidate: 107
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 17
  - file: crates/client/src/thread/run.rs
    item: Run::call_mut
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/thread/run.rs
    item: Run::close_call
    candidates:
    - candidate: 350
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/thread/run.rs
    item: Run::extend_call
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 12
  - file: crates/client/src/thread/run.rs
    item: Run::is_open
    candidates:
    - candidate: 321
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 1423
      samples: 2
      order: 10
    - candidate: 350
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/thread/run.rs
    item: Run::mark_answered
    candidates:
    - candidate: 152
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 15
  - file: crates/client/src/thread/run.rs
    item: Run::open_call
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 81
      samples: 2
      order: 5
    - candidate: 155
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 52
      samples: 1
      order: 6
  - file: crates/client/src/thread/run.rs
    item: Run::start
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 35
      samples: 3
      order: 1
    - candidate: 209
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 7
      samples: 1
      order: 3
  - file: crates/client/src/thread/run.rs
    item: Run::unanswered
    candidates:
    - candidate: 10
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 17
      samples: 1
      order: 8
  - file: crates/client/src/thread/signs.rs
    item: Signs::new
    candidates:
    - candidate: 42
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 7
      samples: 1
      order: 42
  - file: crates/client/src/thread/signs.rs
    item: Signs::note
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 30
      measuredMs: 767
      samples: 30
      order: 1
    - candidate: 28
      seeds: 1
      hits: 5
      misses: 27
      measuredMs: 975
      samples: 32
      order: 2
    - candidate: 53
      seeds: 1
      hits: 0
      misses: 23
      measuredMs: 781
      samples: 23
      order: 3
    - candidate: 45
      seeds: 1
      hits: 1
      misses: 12
      measuredMs: 385
      samples: 13
      order: 4
    - candidate: 165
      seeds: 1
      hits: 4
      misses: 25
      measuredMs: 2179
      samples: 29
      order: 7
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 17
      measuredMs: 661
      samples: 17
      order: 23
    - candidate: 51
      seeds: 1
      hits: 2
      misses: 12
      measuredMs: 372
      samples: 14
      order: 24
    - candidate: 42
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 34
    - candidate: 234
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 35
    - candidate: 210
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 38
  - file: crates/client/src/thread/signs.rs
    item: is_blank
    candidates:
    - candidate: 51
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 29
      samples: 1
      order: 33
    - candidate: 210
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 44
  - file: crates/client/src/thread/state.rs
    item: State::add
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 64
      samples: 1
      order: 23
    - candidate: 109
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/thread/state.rs
    item: State::admit
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
  - file: crates/client/src/thread/state.rs
    item: State::apply
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/thread/state.rs
    item: State::apply_with
    candidates:
    - candidate: 8
      seeds: 1
      hits: 2
      misses: 4
      measuredMs: 197
      samples: 6
      order: 1
    - candidate: 161
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 91
      samples: 3
      order: 2
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 20
      samples: 1
      order: 5
    - candidate: 70
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 6
    - candidate: 151
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 7
  - file: crates/client/src/thread/state.rs
    item: State::begin_turn
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 28
  - file: crates/client/src/thread/state.rs
    item: State::date
    candidates:
    - candidate: 49
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 24
      samples: 3
      order: 8
    - candidate: 106
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/thread/state.rs
    item: State::observe
    candidates:
    - candidate: 50
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread/state.rs
    item: State::prompt
    candidates:
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/state.rs
    item: State::release_prompt
    candidates:
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 121
      samples: 2
      order: 18
    - candidate: 59
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 65
      samples: 1
      order: 19
  - file: crates/client/src/thread/state.rs
    item: State::start_turn
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 67
      samples: 4
      order: 12
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 112
      samples: 3
      order: 13
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 140
      samples: 2
      order: 14
    - candidate: 224
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/state.rs
    item: State::title
    candidates:
    - candidate: 108
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 18
      samples: 1
      order: 21
  - file: crates/client/src/thread/stream.rs
    item: Reader::deadline
    candidates:
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/thread/stream.rs
    item: Thread::check_refusal
    candidates:
    - candidate: 54
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 26
      samples: 1
      order: 18
  - file: crates/client/src/thread/stream.rs
    item: Thread::check_stream_closed
    candidates:
    - candidate: 154
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread/stream.rs
    item: Thread::fail_in_middleware
    candidates:
    - candidate: 249
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 23
  - file: crates/client/src/thread/stream.rs
    item: Thread::handle_frame
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 21
  - file: crates/client/src/thread/stream.rs
    item: Thread::handle_stream_end
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/thread/stream.rs
    item: Thread::read
    candidates:
    - candidate: 8
      seeds: 1
      hits: 3
      misses: 7
      measuredMs: 344
      samples: 10
      order: 1
    - candidate: 23
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 167
      samples: 4
      order: 2
    - candidate: 14
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 125
      samples: 4
      order: 3
    - candidate: 306
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 28
      samples: 1
      order: 4
    - candidate: 13
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 59
      samples: 2
      order: 6
    - candidate: 208
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 11
  - file: crates/client/src/thread/stream.rs
    item: Thread::save_stream_if_due
    candidates:
    - candidate: 149
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/thread/stream.rs
    item: Thread::take_event
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 61
      samples: 4
      order: 13
    - candidate: 129
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 27
      samples: 2
      order: 14
    - candidate: 28
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 34
      samples: 2
      order: 15
    - candidate: 307
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 17
  - file: crates/client/src/thread/stream.rs
    item: Thread::warn
    candidates:
    - candidate: 153
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/thread/stream.rs
    item: failure_for
    candidates:
    - candidate: 233
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/stream.rs
    item: is_shallow_delta
    candidates:
    - candidate: 306
      seeds: 1
      hits: 0
      misses: 13
      measuredMs: 386
      samples: 13
      order: 30
    - candidate: 312
      seeds: 1
      hits: 1
      misses: 5
      measuredMs: 195
      samples: 6
      order: 31
    - candidate: 315
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 80
      samples: 3
      order: 33
    - candidate: 310
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 15
      samples: 1
      order: 35
  - file: crates/client/src/thread/tally.rs
    item: State::tally
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 10
      measuredMs: 360
      samples: 11
      order: 1
    - candidate: 140
      seeds: 1
      hits: 0
      misses: 6
      measuredMs: 187
      samples: 6
      order: 3
    - candidate: 136
      seeds: 1
      hits: 2
      misses: 5
      measuredMs: 276
      samples: 7
      order: 4
    - candidate: 107
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 190
      samples: 4
      order: 5
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 52
      samples: 2
      order: 9
    - candidate: 152
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 37
      samples: 1
      order: 10
    - candidate: 350
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 17
  - file: crates/client/src/thread/tally.rs
    item: Tally::say
    candidates:
    - candidate: 55
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 76
      samples: 2
      order: 14
    - candidate: 59
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 16
  - file: crates/client/src/thread/title.rs
    item: as_title
    candidates:
    - candidate: 108
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 16
      samples: 1
      order: 5
  - file: crates/client/src/thread/title.rs
    item: title_of
    candidates:
    - candidate: 108
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 14
      samples: 1
      order: 1
  - file: crates/client/src/thread/title.rs
    item: typed
    candidates:
    - candidate: 108
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 7
      samples: 1
      order: 3
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::is_full
    candidates:
    - candidate: 309
      seeds: 1
      hits: 2
      misses: 2
      measuredMs: 408
      samples: 4
      order: 17
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::keep
    candidates:
    - candidate: 59
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 15
      samples: 1
      order: 28
    - candidate: 317
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 35
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::keep_whole
    candidates:
    - candidate: 319
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::plan
    candidates:
    - candidate: 346
      seeds: 1
      hits: 0
      misses: 12
      measuredMs: 368
      samples: 12
      order: 1
    - candidate: 228
      seeds: 1
      hits: 0
      misses: 10
      measuredMs: 233
      samples: 10
      order: 3
    - candidate: 313
      seeds: 1
      hits: 0
      misses: 9
      measuredMs: 326
      samples: 9
      order: 4
    - candidate: 106
      seeds: 1
      hits: 0
      misses: 9
      measuredMs: 312
      samples: 9
      order: 5
    - candidate: 204
      seeds: 1
      hits: 3
      misses: 7
      measuredMs: 28364
      samples: 10
      order: 6
    - candidate: 202
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 70
      samples: 3
      order: 31
    - candidate: 311
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::plan_save
    candidates:
    - candidate: 148
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 44
      samples: 3
      order: 13
    - candidate: 149
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 19
      samples: 1
      order: 14
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::push
    candidates:
    - candidate: 50
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 152
      samples: 3
      order: 21
    - candidate: 309
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 46
      samples: 1
      order: 22
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::push_patch
    candidates:
    - candidate: 128
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 10
      samples: 1
      order: 26
  - file: crates/client/src/thread/unsaved.rs
    item: Unsaved::settle_state
    candidates:
    - candidate: 203
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread/view.rs
    item: Thread::holder_of
    candidates:
    - candidate: 321
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 22
  - file: crates/client/src/thread/view.rs
    item: Thread::interrupts
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 23
  - file: crates/client/src/thread/view.rs
    item: Thread::is_asking
    candidates:
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 65
      samples: 1
      order: 20
  - file: crates/client/src/thread/view.rs
    item: Thread::is_at_work
    candidates:
    - candidate: 89
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 79
      samples: 2
      order: 7
    - candidate: 148
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 8
      samples: 1
      order: 8
  - file: crates/client/src/thread/view.rs
    item: Thread::is_busy
    candidates:
    - candidate: 69
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 69
      samples: 2
      order: 10
  - file: crates/client/src/thread/view.rs
    item: Thread::runs
    candidates:
    - candidate: 219
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 26
      samples: 1
      order: 26
  - file: crates/client/src/thread/view.rs
    item: Thread::saved
    candidates:
    - candidate: 8
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 43
      samples: 1
      order: 13
  - file: crates/client/src/thread/view.rs
    item: Thread::snapshot
    candidates:
    - candidate: 128
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/thread/view.rs
    item: Thread::status
    candidates:
    - candidate: 69
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 32
      samples: 2
      order: 1
    - candidate: 10
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 2
  - file: crates/client/src/thread/view.rs
    item: Thread::takes_decisions
    candidates:
    - candidate: 99
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 55
      samples: 3
      order: 3
    - candidate: 77
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 71
      samples: 2
      order: 4
  - file: crates/client/src/thread/view.rs
    item: Thread::turn_text
    candidates:
    - candidate: 320
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 19
      samples: 1
      order: 18
  - file: crates/client/src/thread/view.rs
    item: Thread::used_at
    candidates:
    - candidate: 322
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 31
      samples: 1
      order: 16
  - file: crates/client/src/thread/yes_no.rs
    item: Field::answer
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 44
  - file: crates/client/src/thread/yes_no.rs
    item: Field::reason_name
    candidates:
    - candidate: 29
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 21
      samples: 1
      order: 33
  - file: crates/client/src/thread/yes_no.rs
    item: Field::values
    candidates:
    - candidate: 33
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 45
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::denial
    candidates:
    - candidate: 4
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 66
      samples: 1
      order: 18
    - candidate: 23
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 35
      samples: 2
      order: 20
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::fitting
    candidates:
    - candidate: 4
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 33
      samples: 2
      order: 23
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::is_worded
    candidates:
    - candidate: 33
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 82
      samples: 1
      order: 43
    - candidate: 67
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 49
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::no
    candidates:
    - candidate: 25
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 8
      samples: 1
      order: 30
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::of
    candidates:
    - candidate: 35
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 40
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::of_approval
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 41
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::read
    candidates:
    - candidate: 33
      seeds: 1
      hits: 6
      misses: 2
      measuredMs: 244
      samples: 8
      order: 1
    - candidate: 68
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 48
  - file: crates/client/src/thread/yes_no.rs
    item: YesNo::yes
    candidates:
    - candidate: 17
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 42
  - file: crates/client/src/thread/yes_no.rs
    item: bare
    candidates:
    - candidate: 35
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 21
      samples: 1
      order: 38
  - file: crates/client/src/thread/yes_no.rs
    item: branches
    candidates:
    - candidate: 35
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 47
  - file: crates/client/src/thread/yes_no.rs
    item: check
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 19
      samples: 1
      order: 35
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 36
  - file: crates/client/src/thread/yes_no.rs
    item: fields
    candidates:
    - candidate: 35
      seeds: 1
      hits: 4
      misses: 3
      measuredMs: 209
      samples: 7
      order: 9
    - candidate: 38
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 129
      samples: 1
      order: 13
    - candidate: 39
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 51
  - file: crates/client/src/thread/yes_no.rs
    item: member_names
    candidates:
    - candidate: 35
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 95
      samples: 2
      order: 27
  - file: crates/client/src/thread/yes_no.rs
    item: names
    candidates:
    - candidate: 33
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 134
      samples: 1
      order: 46
    - candidate: 15
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 50
  - file: crates/client/src/thread.rs
    item: Thread::announce
    candidates:
    - candidate: 78
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 19
      samples: 1
      order: 21
  - file: crates/client/src/thread.rs
    item: Thread::apply
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 98
      samples: 3
      order: 5
    - candidate: 248
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 125
      samples: 2
      order: 6
    - candidate: 348
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 23
      samples: 1
      order: 7
  - file: crates/client/src/thread.rs
    item: Thread::commit
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 30
  - file: crates/client/src/thread.rs
    item: Thread::configure
    candidates:
    - candidate: 25
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 23
  - file: crates/client/src/thread.rs
    item: Thread::create
    candidates:
    - candidate: 324
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 20
      samples: 1
      order: 18
  - file: crates/client/src/thread.rs
    item: Thread::end_turn
    candidates:
    - candidate: 63
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 28
  - file: crates/client/src/thread.rs
    item: Thread::handle_tool
    candidates:
    - candidate: 47
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 27
  - file: crates/client/src/thread.rs
    item: Thread::has_turn_open
    candidates:
    - candidate: 63
      seeds: 1
      hits: 0
      misses: 4
      measuredMs: 95
      samples: 4
      order: 1
    - candidate: 77
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 87
      samples: 3
      order: 2
    - candidate: 121
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 16
      samples: 1
      order: 3
  - file: crates/client/src/thread.rs
    item: Thread::move_on
    candidates:
    - candidate: 13
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 29
  - file: crates/client/src/thread.rs
    item: Thread::notify
    candidates:
    - candidate: 28
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 31
  - file: crates/client/src/thread.rs
    item: Thread::poll_timeout
    candidates:
    - candidate: 49
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 20
  - file: crates/client/src/thread.rs
    item: Thread::rename
    candidates:
    - candidate: 323
      seeds: 1
      hits: 1
      misses: 2
      measuredMs: 493
      samples: 3
      order: 15
    - candidate: 200
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread.rs
    item: Thread::retry
    candidates:
    - candidate: 14
      seeds: 1
      hits: 1
      misses: 1
      measuredMs: 111
      samples: 2
      order: 12
    - candidate: 314
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 14
  - file: crates/client/src/thread.rs
    item: Thread::send
    candidates:
    - candidate: 8
      seeds: 1
      hits: 0
      misses: 3
      measuredMs: 182
      samples: 3
      order: 9
    - candidate: 248
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 71
      samples: 1
      order: 10
    - candidate: 212
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 32
  - file: crates/client/src/thread.rs
    item: Thread::set_state
    candidates:
    - candidate: 206
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 25
  - file: crates/client/src/thread.rs
    item: Thread::stop
    candidates:
    - candidate: 63
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 24
  - file: crates/client/src/thread.rs
    item: Thread::suspend
    candidates:
    - candidate: 203
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 26
  binaries:
  - file: crates/client/src/calls/call.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 26
      misses: 0
      measuredMs: 74739
      samples: 26
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 57
  - file: crates/client/src/calls/decide.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 49
      samples: 2
      order: 1
  - file: crates/client/src/calls/format_1.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 5141
      samples: 1
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 4
  - file: crates/client/src/calls/gate/consent.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 2
      measuredMs: 49233
      samples: 2
      order: 1
  - file: crates/client/src/calls/gate/nulls.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 5822
      samples: 2
      order: 1
  - file: crates/client/src/calls/gate/offer.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 52
      samples: 2
      order: 1
  - file: crates/client/src/calls/gate/permit.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 333
      samples: 1
      order: 1
  - file: crates/client/src/calls/gate/recheck.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 6718
      samples: 1
      order: 1
  - file: crates/client/src/calls/gate.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 11691
      samples: 4
      order: 1
  - file: crates/client/src/calls/grants.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 1639
      samples: 2
      order: 1
  - file: crates/client/src/calls/inquiry.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/calls/lapse.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 6
      misses: 0
      measuredMs: 1151
      samples: 6
      order: 1
  - file: crates/client/src/calls/ledger.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 10
  - file: crates/client/src/calls/path.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/calls/preview.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/calls/propose.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 9747
      samples: 1
      order: 1
  - file: crates/client/src/calls/report.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 13225
      samples: 5
      order: 1
  - file: crates/client/src/calls/running.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 3867
      samples: 1
      order: 1
  - file: crates/client/src/calls/wording.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 5
  - file: crates/client/src/calls.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 18
      misses: 0
      measuredMs: 120570
      samples: 18
      order: 1
  - file: crates/client/src/grant/log.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 6
      misses: 0
      measuredMs: 3020
      samples: 6
      order: 1
  - file: crates/client/src/grant.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 6
      misses: 0
      measuredMs: 2816
      samples: 6
      order: 1
  - file: crates/client/src/policy/condition/suggest.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 1198
      samples: 1
      order: 1
  - file: crates/client/src/policy/condition.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 14253
      samples: 1
      order: 1
  - file: crates/client/src/policy/glob/automaton.rs
    candidates:
    - candidate: 0
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 193
      samples: 5
      order: 1
  - file: crates/client/src/policy/glob.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 4580
      samples: 2
      order: 1
  - file: crates/client/src/policy/judgement.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 332
      samples: 1
      order: 1
  - file: crates/client/src/policy/matcher/command.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 4750
      samples: 4
      order: 1
  - file: crates/client/src/policy/matcher/narrow.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 17211
      samples: 5
      order: 1
  - file: crates/client/src/policy/matcher/syntax.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/policy/matcher/wide.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 10
      misses: 0
      measuredMs: 32784
      samples: 10
      order: 1
  - file: crates/client/src/policy/matcher.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 3
      measuredMs: 43738
      samples: 4
      order: 1
  - file: crates/client/src/policy/path.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 9
      misses: 1
      measuredMs: 27556
      samples: 10
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 19
  - file: crates/client/src/policy/rule.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 6
      misses: 0
      measuredMs: 9461
      samples: 6
      order: 1
  - file: crates/client/src/policy/written.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 7
      misses: 1
      measuredMs: 24464
      samples: 8
      order: 1
  - file: crates/client/src/policy.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 4
      misses: 3
      measuredMs: 33231
      samples: 7
      order: 1
  - file: crates/client/src/thread/advance.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 5
      misses: 0
      measuredMs: 2906
      samples: 5
      order: 1
  - file: crates/client/src/thread/agent.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 381
      samples: 2
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 33
  - file: crates/client/src/thread/answer.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 107
      samples: 2
      order: 1
  - file: crates/client/src/thread/asking.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/audit.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 246
      samples: 1
      order: 1
  - file: crates/client/src/thread/branches.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/briefing.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 1097
      samples: 1
      order: 1
  - file: crates/client/src/thread/checkpoint.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/claims/words.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/claims.rs
    candidates:
    - candidate: 0
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 871
      samples: 1
      order: 1
    - candidate: 1
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 4836
      samples: 4
      order: 32
  - file: crates/client/src/thread/correction.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/encrypted.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 461
      samples: 2
      order: 1
  - file: crates/client/src/thread/going_back.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 512
      samples: 1
      order: 1
  - file: crates/client/src/thread/handover.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/history.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 3
      misses: 0
      measuredMs: 5079
      samples: 3
      order: 1
  - file: crates/client/src/thread/output.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 5
      misses: 1
      measuredMs: 14797
      samples: 6
      order: 1
  - file: crates/client/src/thread/parts.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/questions.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/queue.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 4244
      samples: 1
      order: 1
  - file: crates/client/src/thread/restore.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 1
      measuredMs: 16087
      samples: 3
      order: 1
  - file: crates/client/src/thread/resuming.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 41
      samples: 1
      order: 1
  - file: crates/client/src/thread/run.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 4
      misses: 0
      measuredMs: 13905
      samples: 4
      order: 1
  - file: crates/client/src/thread/signs.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 1
      misses: 0
      measuredMs: 83
      samples: 1
      order: 1
  - file: crates/client/src/thread/state.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 78
      samples: 2
      order: 1
  - file: crates/client/src/thread/stream.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 1
      measuredMs: 10983
      samples: 1
      order: 1
  - file: crates/client/src/thread/tally.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/title.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 441
      samples: 2
      order: 1
  - file: crates/client/src/thread/unsaved.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
  - file: crates/client/src/thread/view.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 6
      misses: 2
      measuredMs: 36662
      samples: 8
      order: 1
  - file: crates/client/src/thread/yes_no.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 1
    - candidate: 0
      seeds: 1
      hits: 0
      misses: 0
      measuredMs: 0
      samples: 0
      order: 18
  - file: crates/client/src/thread.rs
    candidates:
    - candidate: 1
      seeds: 1
      hits: 2
      misses: 0
      measuredMs: 47
      samples: 2
      order: 1
  testSets: []
  reach: []
