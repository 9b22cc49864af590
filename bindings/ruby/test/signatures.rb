# frozen_string_literal: true

# Holds the signatures that RBS finds in the installed gem against the classes.
require "rbs"
require_relative "helper"

class Signatures < Minitest::Test
  LOADER = RBS::EnvironmentLoader.new.tap { |loader| loader.add(library: "weir", version: nil) }
  TYPES = RBS::Environment.from_loader(LOADER)

  def test_public_methods
    [Weir::LogFile, Weir::Module, Weir::Record, Weir::Table, Weir::DXT::Record].each do |type|
      members = TYPES.class_decls.fetch(TypeName("::#{type}")).decls.flat_map { |entry| entry.decl.members }
      declared = members.select { |member| member.respond_to?(:kind) && member.kind == :instance }
                        .map { |member| member.respond_to?(:new_name) ? member.new_name : member.name }
      assert_equal type.public_instance_methods(false).sort, (declared - [:initialize]).sort
    end
  end

  def test_constants
    actual = [*Weir::MODULES.values, Weir::DXT].flat_map do |scope|
      (scope.constants - [:Record]).map { |name| "::#{scope}::#{name}" }
    end
    assert_empty actual - TYPES.constant_decls.keys.map(&:to_s)
  end
end
