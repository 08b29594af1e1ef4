package eksgate.lib_test

import data.eksgate.lib
import data.eksgate.testing

named(eks, name) := {"plan": eks.plans[0].path, "address": $"terraform_data.{name}"}

test_a_replacement_destroys_first_unless_it_creates_first if {
	eks := testing.plan("ok-order-create-before-destroy")
	[apart, middle] := [named(eks, "apart"), named(eks, "middle")]
	lib.before(lib.destroying(apart), lib.making(apart)) with input.eks as eks
	not lib.before(lib.making(apart), lib.destroying(apart)) with input.eks as eks
	lib.before(lib.making(middle), lib.destroying(middle)) with input.eks as eks
}

test_order_follows_through_other_steps if {
	eks := testing.plan("ok-order-create-before-destroy")
	lib.before(lib.destroying(named(eks, "top")), lib.making(named(eks, "user"))) with input.eks as eks
}

test_a_race_is_no_order if {
	eks := testing.plan("ok-order-create-before-destroy")
	[apart, base] := [lib.making(named(eks, "apart")), lib.making(named(eks, "base"))]
	not lib.before(apart, base) with input.eks as eks
	not lib.before(base, apart) with input.eks as eks
	not lib.before(base, base) with input.eks as eks
}

test_destroys_have_an_order_and_what_is_unclear_has_none if {
	eks := testing.plan("ok-order-of-a-teardown")
	early := lib.destroying(named(eks, "early[0]"))
	lib.before(lib.destroying(named(eks, "earliest[0]")), early) with input.eks as eks
	not lib.before(early, lib.making(named(eks, "ground"))) with input.eks as eks
}

test_steps_of_two_plans_have_no_order if {
	one := testing.plan("ok-order-create-before-destroy")
	eks := {"plans": [one.plans[0], object.union(one.plans[0], {"path": "other.json"})]}
	[base, top] := [lib.making(named(one, "base")), lib.making(named(one, "top"))]
	lib.before(base, top) with input.eks as eks
	not lib.before(object.union(base, {"plan": "other.json"}), top) with input.eks as eks
}

test_an_unchanged_resource_has_no_step if {
	eks := testing.plan("ok-order-through-unchanged-objects")
	[ground, still] := [lib.making(named(eks, "ground")), lib.making(named(eks, "still"))]
	lib.before(ground, lib.making(named(eks, "top"))) with input.eks as eks
	not lib.before(ground, still) with input.eks as eks
}
