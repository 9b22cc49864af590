AllCops:
  TargetRubyVersion: 3.0
  NewCops: enable
  SuggestExtensions: false

Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/StringLiteralsInInterpolation:
  EnforcedStyle: double_quotes

# mkmf is set up through its globals.
Style/GlobalVars:
  Exclude: [ext/extconf.rb]

# A test's file begins with its purpose.
Style/Documentation:
  Exclude: [test/*]

# A test is a flat list of assertions.
Metrics:
  Exclude: [test/*]
